package dev.landfall.cli.internal.process;

import dev.landfall.internal.supervisor.UsersJvmOptions;
import java.util.List;

/** A JVM that a command starts, and that ends before the optimising compiler would pay. */
public final class ShortLivedJvm {
  private static final String QUICK_COMPILER = "-XX:TieredStopAtLevel=1";

  private ShortLivedJvm() {}

  /** Returns options that go with the user's own, in its command and in this environment. */
  public static List<String> options(String... usersInCommand) {
    return new UsersJvmOptions(List.of(usersInCommand), System.getenv()).mayNameCollector()
        ? List.of(QUICK_COMPILER)
        : List.of(QUICK_COMPILER, "-XX:+UseSerialGC");
  }
}
