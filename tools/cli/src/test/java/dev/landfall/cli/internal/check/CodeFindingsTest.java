package dev.landfall.cli.internal.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.programs.Memories;
import dev.landfall.cli.testing.CheckOutput;
import dev.landfall.cli.testing.InProcessLandfall;
import dev.landfall.cli.testing.UserJar;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code check} reads from the bolts of {@link Memories}, and how the user accepts that. */
class CodeFindingsTest {
  private static final String MAIN = Memories.class.getName();

  @TempDir static Path folder;
  private static Path jar;
  private static InProcessLandfall landfall;
  private static CheckOutput result;

  @BeforeAll
  static void check() throws Exception {
    landfall = new InProcessLandfall(folder);
    jar = UserJar.ofPrograms().write(folder.resolve("app.jar"));
    result = landfall.check("--local-ttl=60", jar, MAIN);
  }

  @ParameterizedTest
  @CsvSource({
    "Nested, totals.byKey",
    "ThroughInterface, model.byKey",
    "Grouped, groups",
    "Sum, sum",
    "Last, last",
    "Sequence, next",
    "Shared, SEEN",
    "InLambda, words",
    "OnTick, window",
    "Alarm, isOn",
    "Visits, byUser",
    "TickAware, users",
    "Acking, window",
    "Slots, histogram"
  })
  void stateIsNamedByItsField(String bolt, String field) {
    assertThat(result.cause("state", "state-in-memory", bolt))
        .startsWith(
            "Bolt \"%s\" keeps data from one tuple to the next in %s. ".formatted(bolt, field));
  }

  @ParameterizedTest
  @ValueSource(strings = {"FilledOnce", "BaseCounts", "Scratch", "Cached", "Progress", "Batching"})
  void whatAMoveDoesNotLoseIsNoState(String bolt) {
    assertThat(result.problems("state")).doesNotContain("state-in-memory " + bolt);
  }

  @Test
  void aKeyThatHashesByIdentityMattersWithSeveralWorkersAndTasks() {
    assertThat(result.problems("keys"))
        .map(problem -> problem.replace("key-hashes-by-identity ", ""))
        .containsExactlyInAnyOrder("enum", "record", "plain", "passed");
    assertThat(result.cause("keys", "key-hashes-by-identity", "passed"))
        .contains("the field \"n\" of \"pass\"", "the enum " + MAIN + "$Colour");
    assertThat(result.problems("one-worker")).isEmpty();
  }

  @Test
  void strictFailsUntilEachWarningIsAccepted() throws Exception {
    String some =
        "\uFEFF# Read in May\r\nstate-in-memory\r\n\r\nkey-hashes-by-identity enum  # one colour\r\n";
    Path file = Files.writeString(folder.resolve("accepted"), some);
    assertThat(landfall.check("--accept", file, jar, MAIN).problems("keys")).hasSize(3);
    landfall.run("check", "--strict", "--accept", file, jar, MAIN).assertStatus(1);

    Files.writeString(
        file,
        some
            + "warning key-hashes-by-identity in \"record\"\nkey-hashes-by-identity,plain\nkey-hashes-by-identity\tpassed");
    assertThat(landfall.run("check", "--strict", "--accept", file, jar, MAIN).assertStatus(0).out())
        .contains("accepted state-in-memory in \"Sum\"")
        .endsWith("Verdict: ready\n");
  }

  @ParameterizedTest
  @CsvSource({"state-in-memroy a, does not start with a code", "missing-class, cannot run"})
  void aWrongEntryIsNamedByItsLine(String entry, String message) throws Exception {
    Path file = Files.writeString(folder.resolve("wrong"), "\n" + entry);

    assertThat(landfall.run("check", "--accept", file, jar, MAIN).assertStatus(2).err())
        .contains("wrong, line 2,", message);
  }
}
