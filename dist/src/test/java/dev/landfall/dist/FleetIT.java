package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.landfall.dist.programs.Rebalanced;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * {@code fleet} on a list, and on a real Storm cluster. {@code FleetInputTest} has its bad input.
 */
@Tag("full")
@Execution(ExecutionMode.CONCURRENT)
class FleetIT {
  @TempDir Path folder;

  @Test
  void oneBadProgramOfAListStopsNoOther() throws Exception {
    Files.copy(Home.EXAMPLES, folder.resolve("<b>.jar"));
    Files.writeString(
        folder.resolve("list"),
        """
        gone.jar Main --password hunter2
        <b>.jar dev.landfall.examples.Trident partitionBy
        storm jar <b>.jar dev.landfall.examples.Trident shuffle
        <b>.jar dev.landfall.examples.Shuffle
        <b>.jar dev.landfall.examples.Trident hunter2 -c db.password=hunter2
        """);
    try (Child fleet = Child.landfall(folder, "fleet", "list", "--html", "fleet.html")) {
      fleet.assertExits(1);

      assertThat(fleet.out())
          .containsPattern(
              "(?s)\n1 +shuffle +ready .*\n2 +trident-partitionBy +ready with warnings .*\n4 .* blocked .*\n5 +line 1: gone.jar Main +not checked")
          .contains(
              "Shared by 2 topologies: zookeeper-not-named", "There is no jar at", "needs 5 slots")
          .doesNotContain("hunter2");
      assertThat(fleet.err()).contains("[5/5]");
      assertThat(folder.resolve("fleet.html"))
          .content()
          .contains("&lt;b&gt;.jar", "trident-shuffle")
          .doesNotContain("<b>", "hunter2");
      assertThat(fleet.temporaryFolder()).isEmptyDirectory();
    }
  }

  @Test
  void aRebalancedTopologyGetsTheSettingsThatKeepItsTaskIds() throws Exception {
    Path jar = Home.packPrograms(folder.resolve("app.jar"));
    try (var storm = new StormDaemons(folder)) {
      storm.start();
      storm.java(jar, Rebalanced.class.getName()).result();

      String out =
          storm
              .run(Home.LAUNCHER, "fleet", "--nimbus", StormDaemons.NIMBUS, "--format=json")
              .result();

      assertThat(out).doesNotContain(Rebalanced.PASSWORD);
      JsonNode shop = new ObjectMapper().readTree(out).at("/topologies/0");
      assertThat(shop.get("verdict").asText()).as(out).isEqualTo("ready");
      assertThat(shop.get("slots").asInt()).isEqualTo(1);
      assertThat(shop.at("/storm/tuplesPerSecond").asDouble()).isPositive();
      assertThat(shop.at("/storm/tasks/stamp")).hasToString("[3,4,5]");
      assertThat(shop.at("/storm/movedTasks/stamp")).hasToString("[2,3,4]");
      assertThat(shop.at("/storm/rebalanceOptions")).hasToString("[\"-e\",\"stamp=2\"]");
      List<Object> explain =
          new ArrayList<>(List.of("explain", "--format=json", jar, Rebalanced.class.getName()));
      shop.at("/storm/submitOptions").forEach(word -> explain.add(word.asText()));
      try (Child planned = Child.landfall(folder, explain.toArray())) {
        planned.assertExits(0, 1); // Its main goes on to ask a cluster, and explain has none.
        assertThat(planned.out()).contains("\"workers\":1", "[3,4,5]");
      }

      try (var flink =
              new TestCluster(
                  TestCluster.in(folder)
                      .on(List.of(storm.machine()))
                      .jvmOptions(TestCluster.SKIP_VERIFICATION));
          Child second =
              flink.landfall(
                  "jar", "--replaces", StormDaemons.NIMBUS, jar, Rebalanced.class.getName())) {
        second.assertExits(1);
        assertThat(second.err()).contains("\"shop\" is still ACTIVE on the Storm cluster");
        assertThat(flink.landfall("list").result()).doesNotContain("shop");
      }
    }
  }
}
