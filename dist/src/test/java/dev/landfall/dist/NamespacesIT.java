package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testflink.internal.Machine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Workers in two network namespaces, with no setting for that. It needs root and iproute2. */
@Tag("full")
@Tag("cluster")
@Execution(ExecutionMode.CONCURRENT)
class NamespacesIT {
  @TempDir Path folder;

  @Test
  void acksAndCyclesCrossMachines() throws Exception {
    List<String> names =
        Stream.of("a", "b").map(end -> "landfall" + ProcessHandle.current().pid() + end).toList();
    try {
      ip("netns add " + names.get(0));
      ip("netns add " + names.get(1));
      ip(
          "link add wire netns %s type veth peer name wire netns %s"
              .formatted(names.get(0), names.get(1)));
      List<Machine> machines = new ArrayList<>();
      for (String name : names) {
        String host = "10.77.0." + (machines.size() + 1);
        ip("-n %s address add %s/24 dev wire".formatted(name, host));
        ip("-n %s link set wire up".formatted(name));
        ip("-n %s link set lo up".formatted(name));
        machines.add(new Machine(List.of("ip", "netns", "exec", name), host));
      }
      try (TestCluster cluster =
          new TestCluster(
              TestCluster.in(folder).on(machines).jvmOptions(TestCluster.SKIP_VERIFICATION))) {
        Path jar = Home.packPrograms(folder.resolve("app.jar"));
        TopologyFolder topology = cluster.submitNumbers(jar, "beam");

        topology.assertNothingIsLost();
        assertThat(topology.lines("fact"))
            .contains("data edge crossed", "feedback edge crossed", "ack crossed");
      }
    } finally {
      for (String name : names) {
        ip("netns delete " + name);
      }
    }
  }

  private void ip(String arguments) throws Exception {
    new Child(folder, List.of(("ip " + arguments).split(" ", -1))).result();
  }
}
