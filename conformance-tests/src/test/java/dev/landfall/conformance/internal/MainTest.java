package dev.landfall.conformance.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.conformance.internal.harness.Settings;
import dev.landfall.conformance.internal.report.Suite;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "text spark | There is no engine \"spark\". Choose from storm, flink, beam, beam-direct",
        "xml storm | Give the format, text or json"
      })
  void wrongUsageGetsAMessageAndStatus2(String arguments, String message) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    int status =
        Main.run(
            List.of(arguments.split(" ", -1)),
            new PrintStream(out, true, UTF_8),
            new PrintStream(err, true, UTF_8));
    assertThat(status).isEqualTo(2);
    assertThat(err.toString(UTF_8)).startsWith(message).hasLineCount(1);
    assertThat(out.size()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"rules, 3.99, matches no rule", "topologies, 0, at least 1", "seed, x, whole number"})
  void aSenselessSettingIsRefusedBeforeAnythingStarts(String key, String value, String message) {
    assertThatThrownBy(() -> new Suite(Map.of(Settings.PREFIX + key, value)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(Settings.PREFIX + key, message);
  }
}
