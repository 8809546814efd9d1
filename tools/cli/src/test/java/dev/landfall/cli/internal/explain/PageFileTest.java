package dev.landfall.cli.internal.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.program.TopologyOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PageFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "pages, it is a folder",
    "absent/page.html, its folder does not exist",
    "file/page.html, Not a directory"
  })
  void aFileThatCannotBeWrittenIsRefused(String name, String reason) throws Exception {
    Files.createDirectory(folder.resolve("pages"));
    Files.createFile(folder.resolve("file"));

    assertThatThrownBy(() -> check(name))
        .isInstanceOf(CommandException.class)
        .hasMessage(
            "Cannot write the page to %s: %s. Give --html another file.",
            folder.resolve(name), reason);
  }

  @Test
  void theCheckChangesNothing() throws Exception {
    Path earlier = Files.writeString(folder.resolve("earlier.html"), "kept");
    Path edge = Files.createSymbolicLink(folder.resolve("link.html"), Path.of("target.html"));

    check("earlier.html");
    check("link.html");
    check("new.html");

    assertThat(earlier).hasContent("kept");
    try (var files = Files.list(folder)) {
      assertThat(files).containsExactlyInAnyOrder(earlier, edge);
    }
  }

  private void check(String name) {
    var unused = PageFile.check(folder.resolve(name), new TopologyOptions());
  }
}
