package dev.landfall.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.RunningTopology;
import dev.landfall.flink.FlinkTopologies;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.storm.utils.TupleUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class StepsTest {
  private final PrintStream standardOut = System.out;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final List<String> expected = new ArrayList<>();

  @BeforeEach
  void countAsStormWould() {
    Map<String, Integer> counts = new HashMap<>();
    SentenceSpout.SENTENCES.stream()
        .flatMap(sentence -> SplitBolt.wordsOf(sentence).stream())
        .forEach(
            word ->
                expected.add(
                    "task %d: %s %d"
                        .formatted(
                            TupleUtils.chooseTaskIndex(List.of(word), 3),
                            word,
                            counts.merge(word, 1, Integer::sum))));
    System.setOut(new PrintStream(out, true, UTF_8));
  }

  @AfterEach
  void restore() {
    System.setOut(standardOut);
  }

  @Test
  void allStorm() throws Exception {
    try (RunningTopology running =
        FlinkTopologies.submit(
            OnFlink.environment(), "word-count", Map.of(), AllStorm.topology())) {
      while (printed().size() < expected.size()) {
        Thread.sleep(20);
      }
    }
    assertThat(printed()).containsExactlyInAnyOrderElementsOf(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "3"})
  void onFlink(String step) throws Exception {
    OnFlink.main(new String[] {step});
    assertThat(printed()).containsExactlyInAnyOrderElementsOf(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "3"})
  void onBeam(String step) {
    OnBeam.main(new String[] {step});
    assertThat(printed()).containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void theManualShowsThisCode() throws IOException {
    String source = "";
    for (String name : List.of("AllStorm", "OnFlink", "OnBeam", "WithOldCounts", "BackToStorm")) {
      source +=
          Files.readString(Path.of("src/main/java/dev/landfall/migration", name + ".java"))
              .replaceAll("\\s", "");
    }
    List<String> blocks =
        Pattern.compile("(?s)```java\n(.*?)```")
            .matcher(Files.readString(Path.of("../../docs/rewriting.md")))
            .results()
            .map(block -> block.group(1).replaceAll("\\s", ""))
            .toList();

    assertThat(blocks).hasSize(7).allMatch(source::contains);
  }

  private List<String> printed() {
    return out.toString(UTF_8).lines().filter(line -> line.startsWith("task ")).toList();
  }
}
