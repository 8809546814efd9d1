package dev.landfall.internal.launch;

import dev.landfall.internal.plan.Plan;
import java.util.ServiceLoader;

/** Runs plans inside this JVM. The command line finds one through {@link ServiceLoader}. */
public interface Engine {
  /** The value of {@code --engine} that picks it. */
  String name();

  Job start(Plan plan) throws Exception;

  /** A plan is past an engine's limit. The message names the cause and the remedy. */
  final class Refusal extends Exception {
    private static final long serialVersionUID = 1L;

    public Refusal(String message) {
      super(message);
    }
  }
}
