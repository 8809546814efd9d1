package dev.landfall.conformance.internal.harness;

import dev.landfall.conformance.internal.engines.Engines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The ZooKeeper and the DRPC server that a Storm cluster has beside it, in a process of their own.
 */
public final class StormServices implements AutoCloseable {
  private final Process process;
  private final String yaml;

  /** Starts the process, and waits until both services listen. {@code jar} must hold the suite. */
  public StormServices(Path jar, Path directory) throws IOException {
    this(jar, directory, "");
  }

  /** The same, with one setting as KEY=VALUE. */
  StormServices(Path jar, Path directory, String setting) throws IOException {
    Path settings = directory.resolve("services.yaml");
    List<String> command =
        Engines.onStormClassPath(
            directory, jar, "dev.landfall.conformance.internal.oracle.ServicesMain");
    command.add(1, "-Dstorm.options=" + setting);
    command.add(settings.toString());
    process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("services.log").toFile())
            .start();
    Waiting.until(
        () -> Files.exists(settings) || !process.isAlive(), () -> "the services in " + directory);
    yaml = Files.readString(settings);
  }

  /** Returns the lines of storm.yaml that give the services' addresses. */
  public String yaml() {
    return yaml;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
