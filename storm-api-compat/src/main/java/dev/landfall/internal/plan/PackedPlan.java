package dev.landfall.internal.plan;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * A plan for engine code to hold. Engines copy their functions many times and look into their
 * fields, which is cheap and safe with a packed plan; each JVM then unpacks it once.
 */
public final class PackedPlan implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Gives the same plan, with the same run id, in any JVM of the job. */
  public interface Source extends Serializable {
    Plan get();
  }

  private final String runId;
  private final Source source;

  private final Locality locality;
  private final boolean isSteered;

  public PackedPlan(Plan plan) {
    this(plan, false);
  }

  /** {@code isInOneJvm} is for a run with no launch to say so: one inside a native program. */
  public PackedPlan(Plan plan, boolean isInOneJvm) {
    this(plan, compressed(plan), isInOneJvm ? Locality.ONE_JVM : Locality.ANY, false);
  }

  /**
   * Returns the plan of a job on a cluster, whose JVMs each take orders from a control operator.
   * Each operator has a copy of {@code source}, so a small one keeps the job from growing with the
   * square of the topology.
   */
  public static PackedPlan steered(Plan plan, Source source, Locality locality) {
    return new PackedPlan(plan, source, locality, true);
  }

  /**
   * Returns the plan of a run whose host the caller acquires before the engine starts, and holds
   * until it ends. Copies carry only the run id, by which they find that host.
   */
  public static PackedPlan held(Plan plan) {
    return new PackedPlan(plan, new Uncopied(compressed(plan)), Locality.ANY, false);
  }

  private PackedPlan(Plan plan, Source source, Locality locality, boolean isSteered) {
    this.locality = locality;
    this.isSteered = isSteered;
    runId = plan.runId();
    this.source = source;
  }

  private static Source compressed(Plan plan) {
    byte[] bytes = Utils.gzip(Utils.javaSerialize(plan));
    return () -> Utils.javaDeserialize(Utils.gunzip(bytes), Plan.class);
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
    return source.get();
  }

  private static final class Uncopied implements Source {
    private static final long serialVersionUID = 1L;

    private final transient @Nullable Source original;

    Uncopied(Source original) {
      this.original = original;
    }

    @Override
    public Plan get() {
      return requireNonNull(original, "The topology has been shut down.").get();
    }
  }
}
