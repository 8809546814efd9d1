package dev.landfall.internal.plan;

import java.io.Serializable;
import org.apache.storm.utils.Utils;

/**
 * A plan for engine code to hold. Engines copy their functions many times and look into their
 * fields, which is cheap and safe with bytes; each JVM then unpacks the plan once.
 */
public final class PackedPlan implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String runId;
  private final byte[] bytes;

  private final boolean isInOneJvm;

  public PackedPlan(Plan plan) {
    this(plan, false);
  }

  /** {@code isInOneJvm} is for a run with no launch to say so: one inside a native program. */
  public PackedPlan(Plan plan, boolean isInOneJvm) {
    this.isInOneJvm = isInOneJvm;
    runId = plan.runId();
    bytes = Utils.javaSerialize(plan);
  }

  public String runId() {
    return runId;
  }

  public boolean isInOneJvm() {
    return isInOneJvm;
  }

  public Plan unpack() {
    return Utils.javaDeserialize(bytes, Plan.class);
  }
}
