package dev.landfall.cli.internal.verify.trial;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/**
 * Shows the {@link TraceHook} each tuple before the user's bolt, or one after it, changes a value.
 */
public final class TracedBolt implements IRichBolt {
  private static final long serialVersionUID = 1L;

  private final IRichBolt bolt;
  private transient @Nullable TraceHook hook;

  public TracedBolt(IRichBolt bolt) {
    this.bolt = bolt;
  }

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
    hook =
        context.getHooks().stream()
            .filter(TraceHook.class::isInstance)
            .map(TraceHook.class::cast)
            .findFirst()
            .orElseThrow();
    bolt.prepare(conf, context, out);
  }

  @Override
  public void execute(Tuple tuple) {
    requireNonNull(hook).beforeExecute(tuple);
    bolt.execute(tuple);
  }

  @Override
  public void cleanup() {
    bolt.cleanup();
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    bolt.declareOutputFields(declarer);
  }

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return bolt.getComponentConfiguration();
  }
}
