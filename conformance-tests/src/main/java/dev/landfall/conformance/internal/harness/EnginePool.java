package dev.landfall.conformance.internal.harness;

import dev.landfall.conformance.Engine;
import dev.landfall.conformance.internal.engines.Engines;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.storm.utils.Utils;

/** The engines of one run of the suite, and the private directory that holds their files. */
public final class EnginePool implements AutoCloseable {
  private final Settings settings;
  private final Path directory;
  private final Path jar;
  private final Map<String, EngineUnderTest> byEngine = new ConcurrentHashMap<>();
  private volatile boolean keepFiles;

  /** Makes the directory and the application's jar. No engine starts until a rule needs it. */
  public EnginePool(Settings settings) {
    this(settings, List.of());
  }

  /** Does the same, with more jars and folders on the application's class path. */
  public EnginePool(Settings settings, List<Path> libraries) {
    this.settings = settings;
    try {
      directory =
          Files.createTempDirectory(settings.directory(), "landfall-conformance-").toAbsolutePath();
      jar = directory.resolve("application.jar");
      ApplicationJar.write(jar, libraries);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the engine with this name. */
  public EngineUnderTest get(String engine) {
    return byEngine.computeIfAbsent(engine, name -> new EngineUnderTest(Engines.named(name), this));
  }

  /** Returns an engine that {@link Engines} need not know. */
  public EngineUnderTest get(Engine engine) {
    return byEngine.computeIfAbsent(engine.name(), name -> new EngineUnderTest(engine, this));
  }

  Settings settings() {
    return settings;
  }

  Path jar() {
    return jar;
  }

  Path newDirectory(String name) {
    try {
      return Files.createDirectory(directory.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Leaves the logs and traces in place, for whoever looks into a failure. */
  void keepFiles() {
    keepFiles = true;
  }

  @Override
  public void close() throws IOException {
    byEngine.values().parallelStream().forEach(EngineUnderTest::stop);
    if (keepFiles) {
      System.err.println("The engines' logs and traces are in " + directory);
      return;
    }
    Utils.forceDelete(directory.toString());
  }
}
