package dev.landfall.internal.embedding;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.acking.Ids;
import java.util.Map;
import java.util.Set;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.TupleUtils;
import org.jspecify.annotations.Nullable;

/** Queues one component's tuples for the engine, which acks them. */
final class OutputBolt extends BaseRichBolt {
  private static final long serialVersionUID = 1L;

  /** The spouts whose acks must wait until their tuples are durable. */
  private final Set<String> durableSpouts;

  private transient @Nullable TopologyContext context;
  private transient @Nullable NativeOutput nativeOutput;
  private transient @Nullable OutputCollector collector;

  OutputBolt(Set<String> durableSpouts) {
    this.durableSpouts = Set.copyOf(durableSpouts);
  }

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    this.context = context;
    this.collector = collector;
    nativeOutput = NativeBridge.of(context).output();
  }

  @Override
  public void execute(Tuple tuple) {
    if (TupleUtils.isTick(tuple)) {
      requireNonNull(nativeOutput).resetTimeouts();
      return;
    }
    boolean awaitsDurability =
        !durableSpouts.isEmpty()
            && tuple.getMessageId().getAnchors().stream()
                .anyMatch(
                    root ->
                        durableSpouts.contains(
                            requireNonNull(context).getComponentId(Ids.spoutTask(root))));
    try {
      requireNonNull(nativeOutput)
          .put(new NativeOutput.Output(requireNonNull(collector), tuple, awaitsDurability));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}
}
