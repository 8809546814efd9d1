package dev.landfall.internal.plan;

import java.io.Serializable;
import org.apache.storm.utils.Utils;

/**
 * A plan for engine code to hold. Engines copy their functions many times and look into their
 * fields, which is cheap and safe with compressed bytes; each JVM then unpacks the plan once.
 */
public final class PackedPlan implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String runId;
  private final byte[] bytes;

  private final Locality locality;
  private final boolean isSteered;

  public PackedPlan(Plan plan) {
    this(plan, false);
  }

  /** {@code isInOneJvm} is for a run with no launch to say so: one inside a native program. */
  public PackedPlan(Plan plan, boolean isInOneJvm) {
    this(plan, isInOneJvm ? Locality.ONE_JVM : Locality.ANY, false);
  }

  /** Returns the plan of a job on a cluster, whose JVMs each take orders from a steward. */
  public static PackedPlan steered(Plan plan, Locality locality) {
    return new PackedPlan(plan, locality, true);
  }

  private PackedPlan(Plan plan, Locality locality, boolean isSteered) {
    this.locality = locality;
    this.isSteered = isSteered;
    runId = plan.runId();
    bytes = Utils.gzip(Utils.javaSerialize(plan));
  }

  public String runId() {
    return runId;
  }

  public Locality locality() {
    return locality;
  }

  public boolean isSteered() {
    return isSteered;
  }

  public Plan unpack() {
    return Utils.javaDeserialize(Utils.gunzip(bytes), Plan.class);
  }
}
