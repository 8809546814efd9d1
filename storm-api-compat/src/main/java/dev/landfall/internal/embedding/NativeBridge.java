package dev.landfall.internal.embedding;

import dev.landfall.internal.plan.Plan;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.storm.task.TopologyContext;

/** The input spouts and output bolts that one engine instance serves. */
public record NativeBridge(NativeInput input, NativeOutput output) {
  private static final String KEY = "landfall.bridge";

  public NativeBridge(Plan plan) {
    this(new NativeInput(plan), new NativeOutput());
  }

  /** The executor data through which an input spout or output bolt finds this bridge. */
  public Map<String, Object> asExecutorData() {
    return Map.of(KEY, this);
  }

  /**
   * Works off the input, which has ended. {@code isIdle} says whether the executors have caught up,
   * and {@code emitOutput} must drain the output bolts.
   */
  public void awaitEnd(BooleanSupplier isIdle, Runnable emitOutput) throws InterruptedException {
    input.awaitEnd(() -> isIdle.getAsBoolean() && output.isEmpty(), emitOutput);
  }

  static NativeBridge of(TopologyContext context) {
    return (NativeBridge) context.getExecutorData(KEY);
  }
}
