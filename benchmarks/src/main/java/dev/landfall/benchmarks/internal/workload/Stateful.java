package dev.landfall.benchmarks.internal.workload;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Random;
import org.apache.storm.Config;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/** The workloads with one of Storm's stateful bolts. */
final class Stateful {
  private Stateful() {}

  /**
   * Each tuple reads and writes one of a million keys. Acks wait for Storm's commit, so many must
   * be pending.
   */
  static void updates(TopologyBuilder builder, String counters, Config conf) {
    conf.setMaxSpoutPending(500_000);
    builder.setBolt("state", new Updating(counters)).shuffleGrouping("spout");
  }

  /**
   * The bolt fills its state, and then changes 100,000 keys for each commit. It counts those
   * commits.
   */
  static void ofSize(int keys, TopologyBuilder builder, String counters, Config conf) {
    conf.put(Config.TOPOLOGY_WORKER_CHILDOPTS, "-Xmx6g");
    conf.put("landfall.skip.cluster.checks", true);
    builder.setBolt("state", new Changing(counters, keys)).shuffleGrouping("spout");
  }

  private abstract static class Bolt extends BaseStatefulBolt<KeyValueState<Long, Long>> {
    private static final long serialVersionUID = 1L;

    final Random random = new Random(1);
    private final String file;
    transient @Nullable SharedCounters counters;
    transient @Nullable KeyValueState<Long, Long> state;
    private transient @Nullable OutputCollector collector;

    Bolt(String file) {
      this.file = file;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      counters = new SharedCounters(file);
      collector = out;
    }

    @Override
    public void initState(KeyValueState<Long, Long> loaded) {
      state = loaded;
    }

    @Override
    public void execute(Tuple input) {
      requireNonNull(collector).ack(input);
    }
  }

  private static final class Updating extends Bolt {
    private static final long serialVersionUID = 1L;

    Updating(String file) {
      super(file);
    }

    @Override
    public void execute(Tuple input) {
      long key = random.nextInt(1_000_000);
      requireNonNull(state).put(key, state.get(key, 0L) + 1);
      requireNonNull(counters).count(0, 1, input.getString(0).hashCode());
      super.execute(input);
    }
  }

  private static final class Changing extends Bolt {
    private static final long serialVersionUID = 1L;
    private static final int CHANGES = 100_000;

    private final int keys;
    private long filled;

    Changing(String file, int keys) {
      super(file);
      this.keys = keys;
    }

    @Override
    public void prePrepare(long txid) {
      KeyValueState<Long, Long> entries = requireNonNull(state);
      if (filled < keys) {
        for (int i = 0; i < 5 * CHANGES; i++) {
          entries.put(filled++, random.nextLong());
        }
      } else {
        random
            .longs(0, keys)
            .distinct()
            .limit(CHANGES)
            .forEach(key -> entries.put(key, random.nextLong()));
        requireNonNull(counters).count(0, 1, 0);
      }
    }
  }
}
