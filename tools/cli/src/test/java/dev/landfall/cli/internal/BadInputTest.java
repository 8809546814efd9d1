package dev.landfall.cli.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.landfall.cli.programs.Modes;
import dev.landfall.cli.testing.InProcessLandfall;
import dev.landfall.cli.testing.UserJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadInputTest {
  @TempDir static Path folder;

  @BeforeAll
  static void writeFiles() throws IOException {
    UserJar.ofPrograms().write(folder.resolve("app.jar"));
    Files.writeString(folder.resolve("text.jar"), "Not a jar");
    Files.writeString(folder.resolve("broken.yaml"), "a: 1\nb: [2\n");
    Files.writeString(folder.resolve("latin.yaml"), "a: 1\nb: caf\u00e9\n", ISO_8859_1);
    Files.writeString(folder.resolve("wide.yaml"), "a: 1\n", UTF_16);
    Files.writeString(folder.resolve("bare.yaml"), "a: 1\n", UTF_16LE);
    Files.writeString(folder.resolve("typed.yaml"), "topology.workers: many\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          local gone.jar MAIN                         | 2 | There is no jar at
          local text.jar MAIN                         | 2 | is not a readable jar
          local app.jar com.example.Gone              | 2 | There is no class com.example.Gone
          local app.jar MAIN$Helper                   | 2 | has no 'public static void main
          local app.jar                               | 2 | Missing required parameter
          local --engine spark app.jar MAIN           | 2 | Choose among [beam, beam-direct, flink]
          local --config broken.yaml app.jar MAIN run | 2 | broken.yaml, line 3, is not valid YAML
          local --config typed.yaml app.jar MAIN run  | 2 | TOPOLOGY_WORKERS
          localconfvalue --config latin.yaml b        | 2 | latin.yaml, line 2, is not UTF-8
          localconfvalue --config wide.yaml a         | 2 | wide.yaml, line 1, is not UTF-8
          localconfvalue --config bare.yaml a         | 2 | bare.yaml is not UTF-8 text
          check app.jar MAIN --format csv             | 2 | took --format from behind the main class
          local -c novalue app.jar MAIN run           | 2 | Write it as -c key=value
          local app.jar MAIN nothing                  | 1 | returned without submitting a topology
          local app.jar MAIN name                     | 1 | Storm refuses this submission
          local app.jar MAIN component                | 1 | non-existent component "wrods"
          local app.jar MAIN field                    | 1 | by field "wrod", but that stream declares [word]
          local app.jar MAIN -count 5                 | 2 | Put -- before the arguments for main
          jar --cluster nowhere app.jar MAIN run      | 2 | Give its REST address as HOST:PORT
          package -o app.jar app.jar MAIN run         | 2 | none of your own jars
          supervisor                                  | 2 | TaskManagers do its work
          drpc-client -f words tide                   | 2 | No DRPC server is named
          drpc -c drpc.authorizer=com.example.Acl     | 2 | has no logins and no TLS
          """)
  void getsOneMessageAndNoStackTrace(String line, int status, String message) throws Exception {
    InProcessLandfall.runLine(folder, line.replace("MAIN", Modes.class.getName()))
        .assertRefused(status, message);
  }
}
