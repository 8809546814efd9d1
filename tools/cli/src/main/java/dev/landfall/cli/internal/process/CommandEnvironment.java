package dev.landfall.cli.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.landfall.cli.internal.oldjars.StagedJars;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a command changes in its JVM for good: the class path and the shutdown hooks. The launcher
 * gives a command its {@link OwnProcess}. Tests give each command a class loader instead, and so
 * run many commands in one JVM, one after the other.
 */
public abstract class CommandEnvironment {
  private static volatile @Nullable CommandEnvironment current;

  private final PrintStream out = System.out;

  /** Returns the environment of the command that runs. */
  public static CommandEnvironment current() {
    return requireNonNull(current, "No command runs");
  }

  /** Makes this the environment of the command that is about to run. */
  public final void makeCurrent() {
    current = this;
  }

  /**
   * Returns the stream for the command's report: what {@code System.out} was when this environment
   * was made. A command may since have sent the output of the user's main to standard error.
   */
  public final PrintStream reportOutput() {
    return new PrintStream(out, true, UTF_8);
  }

  /** Returns the loader of the user's program. It has Storm, and all that was added to it. */
  public abstract ClassLoader programLoader();

  /** Returns the user's jars, rewritten if they are old. They are not on the class path yet. */
  public abstract StagedJars stage(List<Path> jars) throws IOException;

  /** Adds a jar to the end of the {@link #programLoader}'s class path. */
  public abstract void addJar(Path jar) throws IOException;

  /** Adds a folder to the end of the {@link #programLoader}'s class path, if it exists. */
  public abstract void addFolder(Path folder) throws IOException;

  /** Registers a hook for Ctrl-C and for {@code System.exit}. */
  public abstract void addShutdownHook(Thread hook);
}
