package dev.landfall.conformance.internal.probe;

import java.io.Serializable;
import org.apache.storm.utils.Utils;

/**
 * A part of a probe's script. It is serialized with the probe, so each task has its own copy of
 * whatever the lambda captures.
 */
@FunctionalInterface
public interface Step<T> extends Serializable {
  /** Runs on the thread of the callback that the step is attached to. */
  void run(T task) throws Exception;

  /** Like {@link #run}, but for a Storm callback, which can throw no checked exception. */
  default void runUnchecked(T task) {
    try {
      run(task);
    } catch (Exception e) {
      throw Utils.wrapInRuntime(e);
    }
  }

  /** A step that also gets the callback's argument: a tuple or a message id. */
  @FunctionalInterface
  interface With<T, A> extends Serializable {
    /** Runs on the thread of the callback that the step is attached to. */
    void run(T task, A argument) throws Exception;

    /** Like {@link #run}, but for a Storm callback, which can throw no checked exception. */
    default void runUnchecked(T task, A argument) {
      Step<T> bound = same -> run(same, argument);
      bound.runUnchecked(task);
    }
  }
}
