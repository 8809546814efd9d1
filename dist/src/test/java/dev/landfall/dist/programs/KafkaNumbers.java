package dev.landfall.dist.programs;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.kafka.spout.FirstPollOffsetStrategy;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.kafka.spout.trident.KafkaTridentSpoutConfig;
import org.apache.storm.kafka.spout.trident.KafkaTridentSpoutOpaque;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.BaseAggregator;
import org.apache.storm.trident.operation.TridentCollector;
import org.apache.storm.trident.operation.builtin.Sum;
import org.apache.storm.trident.state.OpaqueValue;
import org.apache.storm.trident.state.map.IBackingMap;
import org.apache.storm.trident.state.map.OpaqueMap;
import org.apache.storm.trident.tuple.TridentTuple;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/**
 * Reads one topic, with a KafkaSpout for each offset strategy and with Trident, beside the
 * components of {@link Counting}. All are in one topology, so that each fault hits them all.
 * Arguments: the folder, the broker and the topic.
 */
public final class KafkaNumbers {
  public static final List<String> STRATEGIES = List.of("EARLIEST", "LATEST");

  private static final int KEYS = 4;

  private KafkaNumbers() {}

  public static void main(String[] args) throws Exception {
    String folder = args[0];
    String name = Path.of(folder).getFileName().toString();
    var conf = new Config();
    conf.put("folder", folder);
    conf.setMessageTimeoutSecs(10);

    TopologyBuilder builder = Counting.builder();
    for (String strategy : STRATEGIES) {
      int width = strategy.equals("EARLIEST") ? 2 : 1;
      builder.setSpout(
          "from " + strategy,
          new KafkaSpout<>(
              KafkaSpoutConfig.builder(args[1], args[2])
                  .setProp("group.id", name + strategy)
                  .setFirstPollOffsetStrategy(FirstPollOffsetStrategy.valueOf(strategy))
                  .setOffsetCommitPeriodMs(200)
                  .build()),
          width);
      builder.setBolt(strategy, new Numbers.Sink(), width).shuffleGrouping("from " + strategy);
    }

    var trident = new TridentTopology();
    trident
        .newStream(
            name,
            new KafkaTridentSpoutOpaque<>(
                KafkaTridentSpoutConfig.builder(args[1], args[2]).build()))
        .parallelismHint(2)
        .partitionAggregate(
            new Fields("partition", "value"), new SumByKey(), new Fields("key", "part"))
        .groupBy(new Fields("key"))
        .persistentAggregate(
            (settings, metrics, index, partitions) -> OpaqueMap.build(new Counts(Path.of(folder))),
            new Fields("part"),
            new Sum(),
            new Fields("sum"))
        .parallelismHint(2);
    conf.put(Config.TOPOLOGY_TRIDENT_BATCH_EMIT_INTERVAL_MILLIS, 200);

    StormTopology all = builder.createTopology();
    StormTopology ofTrident = trident.build();
    ofTrident.get_spouts().forEach(all::put_to_spouts);
    ofTrident.get_bolts().forEach(all::put_to_bolts);
    StormSubmitter.submitTopology(name, conf, all);
  }

  /**
   * Returns the sum of the numbers that Trident has stored. A plain count that ends too high would
   * pass through the right value on its way.
   */
  public static long sum(Path folder) {
    return IntStream.range(0, KEYS)
        .mapToObj(new Counts(folder)::read)
        .filter(Objects::nonNull)
        .mapToLong(value -> ((Number) value.getCurr()).longValue())
        .sum();
  }

  /**
   * Gives every key a number in every batch. Storm's opaque state corrects only the keys that a
   * replay has, and Kafka's spout replays whatever one poll brings, which may be nothing.
   */
  private static final class SumByKey extends BaseAggregator<SumByKey.Batch> {
    record Batch(Object attempt, List<LongSummaryStatistics> numbers) {}

    @Override
    public Batch init(Object attempt, TridentCollector out) {
      return new Batch(attempt, Stream.generate(LongSummaryStatistics::new).limit(KEYS).toList());
    }

    @Override
    public void aggregate(Batch batch, TridentTuple input, TridentCollector out) {
      batch.numbers().get(input.getInteger(0) % KEYS).accept(Long.parseLong(input.getString(1)));
    }

    @Override
    public void complete(Batch batch, TridentCollector out) {
      for (int key = 0; key < KEYS; key++) {
        LongSummaryStatistics numbers = batch.numbers().get(key);
        if (numbers.getCount() > 0) {
          System.out.println("tally " + batch.attempt() + " of key " + key + ": " + numbers);
        }
        out.emit(new Values(key, numbers.getSum()));
      }
    }
  }

  /** A store that outlives a process: a file for each key. */
  @SuppressWarnings("rawtypes") // Storm's signature.
  private record Counts(Path folder) implements IBackingMap<OpaqueValue> {
    @Override
    public List<OpaqueValue> multiGet(List<List<Object>> keys) {
      return keys.stream().map(key -> read(key.get(0))).toList();
    }

    @Override
    public void multiPut(List<List<Object>> keys, List<OpaqueValue> values) {
      for (int i = 0; i < keys.size(); i++) {
        OpaqueValue value = values.get(i);
        OpaqueValue old = read(keys.get(i).get(0));
        if (old == null || !old.getCurr().equals(value.getCurr())) {
          System.out.println("state " + folder.getFileName() + " " + keys.get(i) + ": " + value);
        }
        TaskLog.replace(
            folder.resolve("count " + keys.get(i).get(0)),
            value.getCurrTxid()
                + " "
                + value.getCurr()
                + " "
                + requireNonNullElse(value.getPrev(), 0));
      }
    }

    OpaqueValue read(Object key) {
      try {
        long[] parts =
            Stream.of(Files.readString(folder.resolve("count " + key)).split(" ", -1))
                .mapToLong(Long::parseLong)
                .toArray();
        return new OpaqueValue<>(parts[0], parts[1], parts[2]);
      } catch (NoSuchFileException e) {
        return null;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
