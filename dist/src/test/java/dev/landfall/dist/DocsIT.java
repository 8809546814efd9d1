package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.dist.ManualPage.Block;
import dev.landfall.dist.ManualPage.Command;
import dev.landfall.dist.ManualPage.Example;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the README and the manual to the product, by the conventions of CONTRIBUTING.md. */
@Execution(ExecutionMode.CONCURRENT)
@Order(5)
class DocsIT {
  /** The first line of a recording, which reads like a command. */
  private static final String FILE_HEADER = "landfall recording \\d+";

  @TempDir Path folder;

  static Stream<ManualPage> pagesWithoutACluster() throws IOException {
    return ManualPage.all().stream()
        .filter(page -> !page.commands().allMatch(Command::isPartOfTheBuild))
        .filter(page -> page.commands().noneMatch(PageRunner::needsCluster));
  }

  @ParameterizedTest
  @MethodSource("pagesWithoutACluster")
  @Tag("full")
  void theCommandsOfAPageWork(ManualPage page) throws Exception {
    assertHasNoStrayCommand(page);
    new PageRunner(page, folder).runCommands();
  }

  @Test
  @Tag("full")
  @Tag("cluster")
  void theCommandsOfPagesWithAClusterWork() throws Exception {
    List<ManualPage> pages =
        ManualPage.all().stream()
            .filter(page -> page.commands().anyMatch(PageRunner::needsCluster))
            .toList();
    assertThat(pages).extracting(ManualPage::name).contains("docs/operations.md");
    try (var cluster =
        new TestCluster(TestCluster.in(folder).jvmOptions(TestCluster.SKIP_VERIFICATION))) {
      for (ManualPage page : pages) {
        assertHasNoStrayCommand(page);
        new PageRunner(page, folder).with(cluster).runCommands();
        cluster.cancelAll();
      }
    }
  }

  @Test
  void noCommandStandsWhereNothingRunsIt() throws IOException {
    ManualPage.all().forEach(DocsIT::assertHasNoStrayCommand);
  }

  @Test
  void theMavenProfilesThatPagesMentionExist() throws IOException {
    List<String> profiles =
        ManualPage.groupsOf("<profile>\\s*<id>(\\w+)", ManualPage.read("pom.xml").text()).toList();
    for (ManualPage page : ManualPage.all()) {
      assertThat(ManualPage.groupsOf("\\bmvn [^`\n]*-P(\\w+)", page.text()))
          .as("the profiles in %s", page)
          .isSubsetOf(profiles);
    }
  }

  /** Prose and synopses name commands without all their arguments, so those cannot be run. */
  @Test
  void theCommandsAndOptionsThatPagesMentionExist() throws Exception {
    String commands = Child.landfall(folder, "--help").result();
    Map<String, String> helps = new HashMap<>();
    for (ManualPage page : ManualPage.all()) {
      Stream<String> synopses =
          page.blocks().stream()
              .filter(block -> block.language().equals("text"))
              .flatMap(block -> block.body().lines());
      for (String mention :
          Stream.concat(page.codeSpans(), synopses)
              .filter(text -> !text.matches(FILE_HEADER))
              .toList()) {
        for (String names :
            ManualPage.groupsOf("^(?:bin/)?landfall ([a-z_-]+(?: \\| [a-z_-]+)*)", mention)
                .toList()) {
          for (String name : names.split(" \\| ", -1)) {
            assertThat(commands)
                .as("%s: %s", page, mention)
                .containsPattern("(?m)^  " + name + " ");
            for (String option : ManualPage.groupsOf("(--[a-z][a-z-]*)", mention).toList()) {
              if (!helps.containsKey(name)) {
                helps.put(name, Child.landfall(folder, name, "--help").result());
              }
              assertThat(helps.get(name))
                  .as("%s: %s", page, mention)
                  .containsPattern(Pattern.quote(option) + "(?![a-z-])");
            }
          }
        }
      }
    }
    assertThat(helps).containsKey("local");
  }

  @Test
  void linksLeadSomewhereAndTheReadmeListsEveryPage() throws IOException {
    for (ManualPage page : ManualPage.all()) {
      for (String link : page.links().filter(each -> !each.contains("://")).toList()) {
        String[] parts = link.split("#", 2);
        Path own = Home.CHECKOUT.resolve(page.name());
        Path target = parts[0].isEmpty() ? own : own.resolveSibling(parts[0]);
        assertThat(target).as("%s links %s", page, link).exists();
        if (parts.length == 2) {
          assertThat(ManualPage.read(target.toString()).anchors())
              .as("%s links %s", page, link)
              .contains(parts[1]);
        }
      }
    }
    assertThat(ManualPage.read("README.md").links())
        .containsAll(ManualPage.all().stream().skip(1).map(ManualPage::name).toList());
  }

  @Test
  void aCommandMaySpanLinesOrStandInAList() {
    var page =
        new ManualPage(
            "page",
            """
            1. First:

               ```sh
               one \\
                 two   # exits 1
               # A remark.
               for a in b; do
                 three
               done
               ```

            ```text
            shown
            ```
            ```sh
            four
            ```
            ## Another section
            ```text
            unrelated
            ```
            """);

    assertThat(page.examples())
        .containsExactly(
            new Example(
                List.of(new Command("one two", 1), new Command("for a in b; do\n  three\ndone", 0)),
                "shown\n"),
            new Example(List.of(new Command("four", 0)), ""));
  }

  @Test
  void aWrongCommandOrSampleFails() throws Exception {
    String right = "```sh\nbin/landfall version\n```\n```text\nLandfall ... (Storm 2.8.3)\n```\n";
    new PageRunner(new ManualPage("right", right), folder).runCommands();

    for (String wrong :
        List.of(
            right.replace("version", "version --short"),
            right.replace("version", "version   # exits 1"),
            right.replace("Storm", "Heron"))) {
      assertThatThrownBy(() -> new PageRunner(new ManualPage("wrong", wrong), folder).runCommands())
          .hasMessageContaining("wrong");
    }
  }

  private static void assertHasNoStrayCommand(ManualPage page) {
    assertThat(page.blocks())
        .as("the blocks of %s, whose commands belong in sh blocks", page)
        .allMatch(block -> block.language().matches("sh|text|json|java|xml|yaml|mermaid"))
        .filteredOn(block -> !block.language().equals("sh"))
        .map(Block::body)
        .noneMatch(Pattern.compile("(?m)^\\s*(\\$ |bin/landfall |mvn |flink run)").asPredicate());
    assertThat(page.prose()).as(page.name()).doesNotContainPattern("```|(?m)^ {4,}(bin/|mvn )");
    assertThat(page.codeSpans())
        .as("commands in the prose of %s that none of its blocks has", page)
        .filteredOn(span -> span.startsWith("bin/landfall "))
        .isSubsetOf(page.commands().map(Command::line).toList());
    assertThat(page.commands().map(Command::line))
        .as("the commands of %s", page)
        .allMatch(
            line -> !line.replace("--cluster " + PageRunner.CLUSTER, "").contains("--cluster"),
            "for no cluster but " + PageRunner.CLUSTER);
  }
}
