package dev.landfall.conformance.internal.engines;

import static java.util.stream.Collectors.joining;

import dev.landfall.conformance.Engine;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** Finds engines by name: the built-in ones, then those that {@link ServiceLoader} finds. */
public final class Engines {
  /** The name of real Storm, which the others are compared with. */
  public static final String ORACLE = "storm";

  /**
   * The system property with a Flink cluster's address, which adds the engines flink-cluster and
   * beam-cluster.
   */
  public static final String CLUSTER = "landfall.conformance.cluster";

  /**
   * The engines' processes are many and short-lived, and spend much of their time loading classes.
   * So they skip the optimizing compiler and the bytecode verifier, and touch little new memory.
   * They get the serial collector only if this JVM has it, since the environment may name another.
   */
  static final List<String> JVM_OPTIONS =
      Stream.concat(
              Stream.of(
                  "-XX:TieredStopAtLevel=1",
                  "-XX:NewSize=32m",
                  "-XX:+UnlockDiagnosticVMOptions",
                  "-XX:-BytecodeVerificationRemote"),
              ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                  .filter("-XX:+UseSerialGC"::equals))
          .toList();

  private Engines() {}

  /** Returns the named engines, each once, or all of them if no name is given. */
  public static List<Engine> select(List<String> names) {
    return names.isEmpty() ? all() : names.stream().distinct().map(Engines::named).toList();
  }

  /** Returns the engine of that name, or throws an IllegalArgumentException that lists them. */
  public static Engine named(String name) {
    List<Engine> all = all();
    return all.stream()
        .filter(engine -> engine.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "There is no engine \"%s\". Choose from %s, or add the jar that provides it with --jars."
                        .formatted(name, all.stream().map(Engine::name).collect(joining(", ")))));
  }

  /** Returns whether the engine offers groupings to native programs, as Landfall's own do. */
  public static boolean hasNativeProgram(Engine engine) {
    return engine instanceof LandfallEngine;
  }

  /** Returns the command of such an engine's native program, which records in {@code directory}. */
  public static List<String> nativeProgram(Engine engine, Path directory) {
    boolean isFlink = engine.name().equals("flink");
    List<String> command = java(directory);
    command.addAll(
        List.of(
            "-cp",
            Stream.of("core", isFlink ? "flink" : "beam", "conformance")
                .map(folder -> inHome("lib/" + folder) + File.separator + "*")
                .collect(joining(File.pathSeparator)),
            "dev.landfall.conformance.adapters.internal."
                + (isFlink ? "FlinkGroupingProgram" : "BeamGroupingProgram"),
            engine.name(),
            directory.toString()));
    return command;
  }

  /**
   * Returns the command of the engine's own DRPC server, if it has one and does not keep Storm's.
   */
  public static Optional<ProcessBuilder> drpcServer(Engine engine, Path stormYaml) {
    if (!(engine instanceof LandfallEngine || engine instanceof ClusterEngine)) {
      return Optional.empty();
    }
    var command =
        new ProcessBuilder(
            inHome("bin/landfall").toString(), "drpc", "--config", stormYaml.toString());
    command.environment().put("STORM_JAR_JVM_OPTS", String.join(" ", JVM_OPTIONS));
    return Optional.of(command);
  }

  /** Returns the command that runs a class of {@code jar} with storm-server on its class path. */
  public static List<String> onStormClassPath(Path directory, Path jar, String mainClass) {
    List<String> command = java(directory);
    command.addAll(
        List.of(
            "-cp",
            inHome("lib/oracle") + File.separator + "*" + File.pathSeparator + jar,
            mainClass));
    return command;
  }

  /**
   * Returns the start of a command for a JVM that keeps its temporary files in {@code directory}.
   */
  static List<String> java(Path directory) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(JVM_OPTIONS);
    // Without these, Java 24 and later warn about the libraries of Storm and of the engines.
    command.addAll(
        List.of("-Dsun.misc.unsafe.memory.access=allow", "--enable-native-access=ALL-UNNAMED"));
    command.add("-Djava.io.tmpdir=" + directory);
    return command;
  }

  /** Returns a file or folder of the distribution. */
  static Path inHome(String relative) {
    String home = System.getProperty("landfall.home");
    if (home == null) {
      throw new IllegalStateException(
          "Set the system property landfall.home to the Landfall distribution.");
    }
    Path path = Path.of(home, relative).toAbsolutePath();
    if (!Files.exists(path)) {
      throw new IllegalStateException(
          path + " is missing. Check the system property landfall.home.");
    }
    return path;
  }

  private static List<Engine> all() {
    List<Engine> all = new ArrayList<>();
    all.add(new StormEngine());
    Stream.of("flink", "beam", "beam-direct").map(LandfallEngine::new).forEach(all::add);
    String cluster = System.getProperty(CLUSTER);
    if (cluster != null) {
      Stream.of("flink", "beam").forEach(backend -> all.add(new ClusterEngine(backend, cluster)));
    }
    ServiceLoader.load(Engine.class).forEach(all::add);
    return all;
  }
}
