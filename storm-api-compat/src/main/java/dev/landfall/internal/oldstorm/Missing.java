package dev.landfall.internal.oldstorm;

import java.util.List;
import java.util.Map;

/** Code has come to a class or member that is not there. The message names both, and the remedy. */
public final class Missing extends NoClassDefFoundError {
  private static final long serialVersionUID = 1L;

  private static final String STORM = "(backtype|org\\.apache)\\.storm\\.";

  /** The first that matches the name applies. */
  private static final List<Map.Entry<String, String>> REASONS =
      List.of(
          Map.entry(
              STORM + ".*[tT]ransactional.*",
              "Storm 2 removed transactional topologies. Port this one to Trident."),
          Map.entry(
              STORM + "clojure.*|clojure\\..*",
              "Storm 2 keeps Clojure and its DSL in a separate library. Build the topology against storm-clojure 2.x, and bundle that in the jar."),
          Map.entry(
              STORM + "metric\\.HttpForwardingMetrics.*",
              "Storm 2 removed it. Use another metrics consumer."),
          Map.entry(
              STORM + "(daemon|scheduler|nimbus|localizer|ui)\\..*|" + STORM + "DaemonConfig",
              "It belongs to Storm's daemons, which do not run. Remove that use."),
          Map.entry(
              STORM + ".*|storm\\.trident\\..*",
              "It is neither in the jar nor in Storm 2's client. Add its jar with --jars if it is a connector's, or else replace that use."),
          Map.entry(".*", "It is not on the class path. Add its jar with --jars."));

  private Missing(String message) {
    super(message);
  }

  /** Rewritten code calls this ahead of each instruction that could not be linked. */
  @SuppressWarnings("DoNotCallSuggester") // No source calls it.
  public static void refuse(String message) {
    throw new Missing(message);
  }

  /** Whether a class is missing, and not a member. */
  public boolean isClass() {
    return String.valueOf(getMessage()).contains(" needs the class ");
  }

  /** Returns the message for a class that {@code user} needs. */
  public static String ofClass(String user, String missing) {
    String reason =
        REASONS.stream()
            .filter(each -> missing.matches(each.getKey()))
            .findFirst()
            .orElseThrow()
            .getValue();
    return "%s needs the class %s. %s".formatted(user, missing, reason);
  }

  /** Returns the message for a method or field that {@code user} needs. */
  public static String ofMember(String user, String member) {
    return "%s needs %s, which Storm 2.8 does not have. Replace that use, or take a version of its library that was built for Storm 2.8."
        .formatted(user, member);
  }

  /** The same, for a member of a library or of Java. */
  public static String ofOtherVersion(String user, String member) {
    return "%s needs %s, which this version of that class lacks. Bundle the version that it was built for, or build it again."
        .formatted(user, member);
  }

  /** Returns the message for an abstract method that a class leaves out. */
  public static String ofImplementation(String type, String method) {
    return "%s does not implement %s. Add that method, or update the library that has the class."
        .formatted(type, method);
  }
}
