package dev.landfall.benchmarks.internal.workload;

import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;

/** The Storm main that every system runs: {@code WORKLOAD COUNTERS_FILE SENTENCES_PER_SECOND}. */
public final class Submit {
  private Submit() {}

  public static void main(String[] args) throws Exception {
    Workload workload = Workload.valueOf(args[0]);
    String counters = args[1];
    Config conf = new Config();
    conf.put(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, true);
    conf.setMaxSpoutPending(10_000);
    conf.setNumWorkers(workload.workers());
    if (workload == Workload.UNACKED) {
      conf.setNumAckers(0);
    }
    StormTopology topology =
        switch (workload) {
          case TRIDENT_SMALL -> trident(counters, 100, conf);
          case TRIDENT_LARGE -> trident(counters, 5000, conf);
          case KAFKA -> KafkaToKafka.of(counters);
          default -> plain(workload, counters, Long.parseLong(args[2]), conf);
        };
    StormSubmitter.submitTopology("benchmark", conf, topology);
  }

  private static StormTopology plain(
      Workload workload, String counters, long perSecond, Config conf) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("spout", new SentenceSpout(counters, workload.acksSentences(), perSecond));
    switch (workload) {
      case RELAY -> {
        builder.setBolt("relay", new Bolts.Relay(), 2).shuffleGrouping("spout");
        builder.setBolt("sink", new Bolts.Sink(counters), 2).shuffleGrouping("relay");
      }
      case SLOW_TASK ->
          builder.setBolt("sink", new Bolts.Uneven(counters), 4).shuffleGrouping("spout");
      case TASKS_50 -> Scaled.tasks(50, builder, counters, conf);
      case TASKS_500 -> Scaled.tasks(500, builder, counters, conf);
      case PENDING_100K -> Scaled.pending(100_000, builder, counters, conf);
      case PENDING_1M -> Scaled.pending(1_000_000, builder, counters, conf);
      case TUPLES_1MB -> Scaled.bytes(1_000_000, builder, counters, conf);
      case TUPLES_10MB -> Scaled.bytes(10_000_000, builder, counters, conf);
      case STATE -> Stateful.updates(builder, counters, conf);
      case STATE_1M -> Stateful.ofSize(1_000_000, builder, counters, conf);
      case STATE_10M -> Stateful.ofSize(10_000_000, builder, counters, conf);
      default -> {
        builder.setBolt("split", new Bolts.Split(), 2).shuffleGrouping("spout");
        builder
            .setBolt("count", new Bolts.Count(counters), 2)
            .fieldsGrouping("split", new Fields("word"));
      }
    }
    return builder.createTopology();
  }

  private static StormTopology trident(String counters, int sentencesPerBatch, Config conf) {
    conf.setMaxSpoutPending(4);
    // Storm's default of 500 ms between batches would be all that the run measures.
    conf.put(Config.TOPOLOGY_TRIDENT_BATCH_EMIT_INTERVAL_MILLIS, 1);
    return TridentWordCount.of(counters, sentencesPerBatch);
  }
}
