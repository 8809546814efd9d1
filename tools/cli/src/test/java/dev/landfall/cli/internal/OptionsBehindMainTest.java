package dev.landfall.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class OptionsBehindMainTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          local app.jar Main --engine beam                              | --engine
          local app.jar Main x --html=a.html --engine-log --local-ttl 1 | --html, --engine-log
          local -c a=b app.jar --jars b.jar Main -h                     | -h
          jar --engine beam app.jar Main --cluster a:1 --help           | --cluster, --help
          package app.jar Main -o job.jar --topology orders             | -o, --topology
          package app.jar Main --output=job.jar -- --topology orders    | --output
          check app.jar Main --topology orders --format json            | --format
          explain app.jar Main --key a=b --key=c=d                      | --key
          verify app.jar Main --seconds 1 --stub=sink                   | --seconds, --stub
          """)
  void optionsThatStormLacksAreNamed(String line, String options) {
    assertThat(noticeFor(line))
        .contains(
            "Landfall took "
                + options
                + " from behind the main class. Put Landfall's options before the jar, or put -- before the arguments for main.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "local --engine beam --engine-log --html a.html app.jar Main x",
        "local app.jar --engine beam Main",
        "local app.jar Main -- --engine beam --help",
        "local app.jar Main --own --format json engine",
        "local app.jar Main -c a=b --config c.yaml --jars=d.jar --artifacts e --proxyUrl f",
        "verify app.jar Main --local-ttl 1 --local-zookeeper host --java-debug=server=y"
      })
  void otherLinesGetNoNotice(String line) {
    assertThat(noticeFor(line)).isEmpty();
  }

  private static Optional<String> noticeFor(String line) {
    List<String> words = List.of(line.split(" ", -1));
    CommandLine command =
        Landfall.commands().parseArgs(words.toArray(String[]::new)).asCommandLineList().get(1);
    return OptionsBehindMain.notice(command.getCommandSpec(), words.subList(1, words.size()));
  }
}
