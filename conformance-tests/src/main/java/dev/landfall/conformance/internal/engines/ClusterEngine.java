package dev.landfall.conformance.internal.engines;

import dev.landfall.conformance.Difference;
import dev.landfall.conformance.Engine;
import dev.landfall.conformance.Launch;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * One of Landfall's backends on the Flink cluster at {@code address}, run through the
 * distribution's launcher.
 */
record ClusterEngine(String backend, String address) implements Engine {
  @Override
  public String name() {
    return backend + "-cluster";
  }

  @Override
  public ProcessBuilder local(Launch launch) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Engines.inHome("bin/landfall").toString(),
                "jar",
                "--cluster",
                address,
                "--engine",
                backend));
    command.addAll(List.of("-c", "worker.childopts=" + String.join(" ", Engines.JVM_OPTIONS)));
    return LandfallEngine.launcher(command, launch);
  }

  @Override
  public Set<Difference> differences() {
    return LandfallEngine.DIFFERENCES;
  }

  @Override
  public boolean isCluster() {
    return true;
  }
}
