package dev.landfall.dist.programs;

import dev.landfall.conformance.internal.probe.TraceWriter;
import java.util.List;
import java.util.Map;
import org.apache.storm.kafka.spout.trident.KafkaTridentSpoutConfig;
import org.apache.storm.kafka.spout.trident.KafkaTridentSpoutCoordinator;
import org.apache.storm.kafka.spout.trident.KafkaTridentSpoutOpaque;
import org.apache.storm.kafka.spout.trident.KafkaTridentSpoutTransactional;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.trident.spout.IOpaquePartitionedTridentSpout;
import org.apache.storm.trident.spout.IPartitionedTridentSpout;
import org.apache.storm.trident.spout.ITridentDataSource;

/**
 * Kafka's Trident spouts, which start no batch after the signal "rest", and note "resting" when the
 * last has been committed. That is what the wait of a kill does, but without a clock.
 */
public final class RestingSpouts {
  private RestingSpouts() {}

  public static ITridentDataSource of(
      KafkaTridentSpoutConfig<String, String> config, boolean isOpaque) {
    if (isOpaque) {
      return new KafkaTridentSpoutOpaque<>(config) {
        @Override
        public IOpaquePartitionedTridentSpout.Coordinator<List<Map<String, Object>>> getCoordinator(
            Map<String, Object> conf, TopologyContext context) {
          return new Gate(config, TraceWriter.of(conf, context));
        }
      };
    }
    return new KafkaTridentSpoutTransactional<>(config) {
      @Override
      public IPartitionedTridentSpout.Coordinator<List<Map<String, Object>>> getCoordinator(
          Map<String, Object> conf, TopologyContext context) {
        return new Gate(config, TraceWriter.of(conf, context));
      }
    };
  }

  private static final class Gate extends KafkaTridentSpoutCoordinator<String, String> {
    private final transient TraceWriter journal;
    private boolean isResting;

    Gate(KafkaTridentSpoutConfig<String, String> config, TraceWriter journal) {
      super(config);
      this.journal = journal;
    }

    /** The master asks only while no batch is in flight. */
    @Override
    public boolean isReady(long txid) {
      if (!isResting && journal.signalled("rest")) {
        isResting = true;
        journal.note("resting");
      }
      return !isResting;
    }
  }
}
