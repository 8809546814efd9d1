package dev.landfall.cli.internal.verify.trial;

import java.util.Collection;
import java.util.Map;
import org.apache.storm.coordination.BatchOutputCollector;
import org.apache.storm.metric.api.IMetricsConsumer;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.IErrorReporter;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.trident.topology.BatchInfo;
import org.apache.storm.trident.topology.ITridentBatchBolt;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/**
 * Substitutes that keep a component's tasks and do nothing. The {@link TraceHook} counts what they
 * get.
 */
public final class Stubs {
  private Stubs() {}

  public static final class Spout extends BaseRichSpout {
    private static final long serialVersionUID = 1L;

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {}

    @Override
    public void nextTuple() {}

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }

  /** Acks each tuple, as every basic bolt does. */
  public static final class Bolt extends BaseBasicBolt {
    private static final long serialVersionUID = 1L;

    @Override
    public void execute(Tuple tuple, BasicOutputCollector out) {}

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }

  /** Goes inside Trident's own bolt, which still coordinates the batch. */
  public static final class Operations implements ITridentBatchBolt {
    private static final long serialVersionUID = 1L;

    @Override
    public void prepare(
        Map<String, Object> conf, TopologyContext context, BatchOutputCollector out) {}

    @Override
    public void execute(BatchInfo batch, Tuple tuple) {}

    @Override
    public void finishBatch(BatchInfo batch) {}

    @Override
    public @Nullable Object initBatchState(String group, Object batchId) {
      return null;
    }

    @Override
    public void cleanup() {}

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return Map.of();
    }
  }

  public static final class Metrics implements IMetricsConsumer {
    @Override
    public void prepare(
        Map<String, Object> conf,
        Object argument,
        TopologyContext context,
        IErrorReporter errors) {}

    @Override
    public void handleDataPoints(TaskInfo task, Collection<DataPoint> points) {}

    @Override
    public void cleanup() {}
  }
}
