package dev.landfall.cli.internal.process;

import dev.landfall.internal.supervisor.UsersJvmOptions;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A JVM that a command starts, and that ends before the optimising compiler would pay. */
public final class ShortLivedJvm {
  /** Holds the user's options for a JVM that {@code bin/landfall} starts. */
  public static final String LAUNCHERS_VARIABLE = "STORM_JAR_JVM_OPTS";

  private static final String QUICK_COMPILER = "-XX:TieredStopAtLevel=1";

  /** An option of JMX or of a debugger, with whatever it has in quotes. */
  private static final Pattern LISTENS =
      Pattern.compile(
          "(?<!\\S)(-Dcom\\.sun\\.management|-agentlib:jdwp|-Xrunjdwp)([^\\s'\"]+|'[^']*'|\"[^\"]*\")*");

  private ShortLivedJvm() {}

  /** Returns options that go with the user's own, in its command and in this environment. */
  public static List<String> options(String... usersInCommand) {
    return new UsersJvmOptions(List.of(usersInCommand), System.getenv()).mayChooseCollector()
        ? List.of(QUICK_COMPILER)
        : List.of(QUICK_COMPILER, "-XX:+UseSerialGC");
  }

  /** Returns a builder whose environment asks for none of the ports that this JVM holds. */
  public static ProcessBuilder builder(List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command);
    removeListeners(builder.environment());
    return builder;
  }

  static void removeListeners(Map<String, String> environment) {
    Stream.concat(UsersJvmOptions.VARIABLES.stream(), Stream.of(LAUNCHERS_VARIABLE))
        .forEach(
            name ->
                environment.computeIfPresent(
                    name, (unused, options) -> LISTENS.matcher(options).replaceAll("")));
  }
}
