package dev.landfall.internal.supervisor;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the user has set for a JVM that Landfall starts, in its command or in its environment. A JVM
 * refuses some pairs of options, so Landfall's own yield to these. {@code bin/landfall} has the
 * same rule for collectors.
 */
public final class UsersJvmOptions {
  private static final String OVERRULING_VARIABLE = "_JAVA_OPTIONS";

  /** Every JVM takes options from these. */
  public static final List<String> VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", OVERRULING_VARIABLE);

  private static final Pattern FILE = Pattern.compile("(^|\\s)['\"]?@|-XX:(Flags|VMOptionsFile)=");
  private static final Pattern COLLECTOR =
      Pattern.compile(
          "-XX:(\\+Use(Serial|Parallel|G1|Z|Shenandoah|Epsilon)GC|\\+AggressiveHeap"
              + "|[+-]?G1|MaxGCPauseMillis|\\+UseStringDeduplication)");

  private final String text;
  private final boolean overrulesCommand;

  public UsersJvmOptions(List<String> inCommand, Map<String, String> environment) {
    text =
        Stream.concat(
                inCommand.stream(),
                VARIABLES.stream().map(name -> environment.getOrDefault(name, "")))
            .collect(joining(" "));
    overrulesCommand = environment.containsKey(OVERRULING_VARIABLE);
  }

  /**
   * Whether they may name a collector, or tune G1, which is the JVM's default. Landfall then names
   * none: a JVM with two does not start, and one with another's options may warn on its output.
   */
  public boolean mayChooseCollector() {
    return mayHave(COLLECTOR);
  }

  /** A file of options may have any. */
  boolean mayHave(Pattern option) {
    return option.matcher(text).find() || FILE.matcher(text).find();
  }

  /** Whether some of them count as later than all of the command. */
  boolean overrulesCommand() {
    return overrulesCommand;
  }
}
