package dev.landfall.internal.plan;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * A plan and its {@link RunMode}, in a form for engine code to hold. Engines copy their functions
 * many times and look into their fields, which is cheap and safe with a packed plan.
 */
public final class PackedPlan implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Gives the same plan, with the same run id, in any JVM of the job. */
  public interface Source extends Serializable {
    Plan get();
  }

  private final String runId;
  private final RunMode mode;
  private final Source source;

  /** Carries the plan itself, compressed. */
  public PackedPlan(Plan plan, RunMode mode) {
    this(plan, mode, compressed(plan));
  }

  /**
   * Carries only {@code source}. Each operator has a copy of it, so a small source keeps a job from
   * growing with the square of the topology.
   */
  public PackedPlan(Plan plan, RunMode mode, Source source) {
    runId = plan.runId();
    this.mode = mode;
    this.source = source;
  }

  /**
   * Packs a local run whose runtime the caller acquires before the engine starts, and holds until
   * the engine has ended. Serialized copies carry only the run id, by which they find that runtime.
   */
  public static PackedPlan byRunId(Plan plan) {
    return new PackedPlan(plan, new RunMode.Local(), new TransientSource(compressed(plan)));
  }

  public String runId() {
    return runId;
  }

  public RunMode mode() {
    return mode;
  }

  public Plan unpack() {
    return source.get();
  }

  private static Source compressed(Plan plan) {
    byte[] bytes = Utils.gzip(Utils.javaSerialize(plan));
    return () -> Utils.javaDeserialize(Utils.gunzip(bytes), Plan.class);
  }

  private static final class TransientSource implements Source {
    private static final long serialVersionUID = 1L;

    private final transient @Nullable Source original;

    TransientSource(Source original) {
      this.original = original;
    }

    @Override
    public Plan get() {
      return requireNonNull(original, "The topology has been shut down.").get();
    }
  }
}
