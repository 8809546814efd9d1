package dev.landfall.conformance.internal.engines;

import dev.landfall.conformance.Difference;
import dev.landfall.conformance.Engine;
import dev.landfall.conformance.Launch;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** One of Landfall's engines, run through the distribution's launcher. */
record LandfallEngine(String name) implements Engine {
  /**
   * Where Landfall departs from Storm. A new {@link Difference} is not claimed until it is here.
   */
  static final Set<Difference> DIFFERENCES =
      Set.of(
          Difference.EVEN_SHUFFLE,
          Difference.STRAY_TASK_REFUSED,
          Difference.STATE_ACROSS_WORKERS,
          Difference.UNDECODABLE_TUPLE_FAILS,
          Difference.DRAINING_SHUTDOWN,
          Difference.NO_ACKER_STREAMS);

  @Override
  public ProcessBuilder local(Launch launch) {
    List<String> command = new ArrayList<>();
    command.addAll(List.of(Engines.inHome("bin/landfall").toString(), "local", "--engine", name));
    command.addAll(List.of("--local-ttl", Integer.toString(launch.ttlSecs())));
    return launcher(command, launch);
  }

  static ProcessBuilder launcher(List<String> command, Launch launch) {
    command.addAll(List.of("--config", launch.stormYaml().toString()));
    launch.options().forEach(option -> command.addAll(List.of("-c", option)));
    command.addAll(List.of(launch.jar().toString(), launch.mainClass()));
    var builder = new ProcessBuilder(command);
    builder
        .environment()
        .put(
            "STORM_JAR_JVM_OPTS",
            String.join(" ", Engines.JVM_OPTIONS)
                + " \"-Djava.io.tmpdir="
                + launch.directory()
                + "\"");
    return builder;
  }

  @Override
  public Set<Difference> differences() {
    return DIFFERENCES;
  }
}
