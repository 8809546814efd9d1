package dev.landfall.cli.internal.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FindingCodeTest {
  private static final Pattern ROW = Pattern.compile("(?m)^\\| `([a-z0-9-]+)` \\| (\\w+) \\|");

  @Test
  void theManualListsEachCodeWithItsSeverity() throws IOException {
    assertThat(
            ROW.matcher(Files.readString(Path.of("../../docs/check.md")))
                .results()
                .map(row -> row.group(1) + " " + row.group(2)))
        .containsExactlyElementsOf(
            Stream.of(FindingCode.values())
                .map(code -> code.id() + " " + code.severity.name().toLowerCase(Locale.ROOT))
                .toList());
  }
}
