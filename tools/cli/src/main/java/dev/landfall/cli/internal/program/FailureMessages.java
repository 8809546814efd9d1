package dev.landfall.cli.internal.program;

import static java.util.Objects.requireNonNull;

import dev.landfall.TopologyFailedException;
import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.process.TempFolder;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.nimbus.Unsupported;
import dev.landfall.internal.oldstorm.Missing;
import dev.landfall.internal.secrets.Redaction;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.shade.com.google.common.base.Throwables;
import org.apache.storm.shade.org.apache.commons.lang.exception.ExceptionUtils;

/**
 * Prints why a run failed: the user's stack trace for their code, and one message for bad input.
 */
public final class FailureMessages {
  private static final List<String> OUR_FRAMES =
      List.of(
          "dev.landfall.internal.",
          "dev.landfall.cli.",
          "jdk.internal.reflect.",
          "java.lang.reflect.",
          "java.lang.Thread");

  private FailureMessages() {}

  public static void print(TopologyFailedException failure) {
    if (TempFolder.printIfCauseOf(failure)) {
      return;
    }
    Optional<String> unloadable =
        Stream.of(ExceptionUtils.getThrowables(failure))
            .flatMap(cause -> UnloadableClass.explain(cause).stream())
            .findFirst();
    if (failure.getCause() instanceof Engine.Refusal refusal) {
      CommandException.failure(String.valueOf(refusal.getMessage())).print();
    } else if (unloadable.isPresent()) {
      CommandException.failure(failure.getMessage() + ". " + unloadable.get()).print();
    } else {
      print(String.valueOf(failure.getMessage()), requireNonNull(failure.getCause()));
    }
  }

  public static void printForMain(String mainClass, Throwable thrown) {
    if (TempFolder.printIfCauseOf(thrown)) {
      return;
    }
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof InvalidTopologyException invalid) {
        CommandException.failure("The topology is invalid. " + invalid.get_msg()).print();
        return;
      }
      if (cause instanceof TopologyFailedException failure) {
        print(failure);
        return;
      }
      Optional<String> plain =
          cause instanceof Unsupported || cause instanceof Engine.Refusal
              ? Optional.ofNullable(cause.getMessage())
              : explainClass(cause, mainClass);
      if (plain.isPresent()) {
        CommandException.failure(plain.get()).print();
        return;
      }
    }
    ofSubmit(mainClass, thrown)
        .ifPresentOrElse(
            message -> CommandException.failure(message).print(),
            () -> print(mainClass + ".main failed", thrown));
  }

  /** Explains a class that is not there, or that Java refuses. */
  static Optional<String> explainClass(Throwable thrown, String main) {
    return UnloadableClass.explain(thrown).or(() -> missingClass(thrown, main));
  }

  /** Explains a name or a conf that StormSubmitter has refused. */
  public static Optional<String> ofSubmit(String mainClass, Throwable thrown) {
    String message = String.valueOf(thrown.getMessage());
    if (message.contains("is either not allowed or it already exists")) {
      return Optional.of(message + ". Kill that one first, or choose another name.");
    }
    return isRefusedBySubmitter(thrown)
        ? Optional.of(
            "Storm refuses this submission: %s. Correct it in %s.".formatted(message, mainClass))
        : Optional.empty();
  }

  /**
   * Explains a missing class or member. The message names the user's class that needs it: the first
   * one on the stack, or else {@code main}.
   */
  public static Optional<String> missingClass(Throwable thrown, String main) {
    if (thrown instanceof Missing) {
      return Optional.ofNullable(thrown.getMessage());
    }
    if (!(thrown instanceof NoClassDefFoundError
        && thrown.getCause() instanceof ClassNotFoundException missing)) {
      return Optional.empty();
    }
    String user =
        Arrays.stream(thrown.getStackTrace())
            .map(StackTraceElement::getClassName)
            .dropWhile(name -> name.startsWith("java.") || name.startsWith("jdk."))
            .findFirst()
            .filter(name -> OUR_FRAMES.stream().noneMatch(name::startsWith))
            .orElse(main);
    return Optional.of(Missing.ofClass(user, String.valueOf(missing.getMessage())));
  }

  /** Whether the name or the conf did not pass the checks in Storm's own classes. */
  private static boolean isRefusedBySubmitter(Throwable thrown) {
    return thrown.getCause() == null
        && Arrays.stream(thrown.getStackTrace())
            .map(StackTraceElement::getClassName)
            .takeWhile(name -> name.startsWith("org.apache.storm."))
            .anyMatch(StormSubmitter.class.getName()::equals);
  }

  private static void print(String where, Throwable thrown) {
    System.err.println("landfall: " + where + ":");
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Throwable cause = thrown; cause != null && seen.add(cause); cause = cause.getCause()) {
      cause.setStackTrace(
          Arrays.stream(cause.getStackTrace())
              .filter(frame -> OUR_FRAMES.stream().noneMatch(frame.getClassName()::startsWith))
              .toArray(StackTraceElement[]::new));
    }
    System.err.print(Redaction.apply(Throwables.getStackTraceAsString(thrown)));
  }
}
