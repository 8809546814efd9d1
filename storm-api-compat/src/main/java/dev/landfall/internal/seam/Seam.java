package dev.landfall.internal.seam;

import dev.landfall.internal.plan.Plan;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.storm.task.TopologyContext;

/** The inlets and outlets that one engine instance serves. */
public record Seam(Inlets inlets, Outlets outlets) {
  private static final String KEY = "landfall.seam";

  public Seam(Plan plan) {
    this(new Inlets(plan), new Outlets());
  }

  /** The executor data through which an inlet or outlet finds this seam. */
  public Map<String, Object> asExecutorData() {
    return Map.of(KEY, this);
  }

  /**
   * Works off the input, which has ended. {@code isIdle} speaks for the executors, and {@code pump}
   * must drain the outlets.
   */
  public void awaitEnd(BooleanSupplier isIdle, Runnable pump) throws InterruptedException {
    inlets.awaitEnd(() -> isIdle.getAsBoolean() && outlets.isEmpty(), pump);
  }

  static Seam of(TopologyContext context) {
    return (Seam) context.getExecutorData(KEY);
  }
}
