package dev.landfall.dist;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.conformance.Engine;
import dev.landfall.dist.ManualPage.Command;
import dev.landfall.dist.ManualPage.Example;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;

/** Types the commands of one page into a shell, in a folder that looks like a checkout. */
final class PageRunner {
  /** The cluster as the manual names it. Commands get the test's own in its place. */
  static final String CLUSTER = "localhost:8081";

  /** The whole suite runs elsewhere in this build. A command may still choose its own rules. */
  private static final String ONE_RULE = "-Dlandfall.conformance.rules=2.2";

  private static final Pattern OWN_STATE =
      Pattern.compile("--(cluster|record|replay|jars|config)|-o |[<>]|^flink ");
  private static final Map<Command, FutureTask<String>> SHARED = new ConcurrentHashMap<>();

  private final ManualPage page;
  private final Path folder;
  private final Path programs;
  private TestCluster cluster;

  PageRunner(ManualPage page, Path parent) throws IOException {
    this.page = page;
    folder = Files.createTempDirectory(parent, "checkout");
    programs = folder.resolve("programs");
    install(folder.resolve("bin/landfall"), List.of(Home.CHECKOUT.resolve("bin/landfall")));
    Path examples = folder.resolve(Home.CHECKOUT.relativize(Home.EXAMPLES));
    Files.createDirectories(examples.getParent());
    Files.copy(Home.EXAMPLES, examples);
  }

  static boolean needsCluster(Command command) {
    return command.line().contains(CLUSTER) || command.line().startsWith("flink ");
  }

  PageRunner with(TestCluster cluster) throws IOException {
    this.cluster = cluster;
    install(programs.resolve("flink"), cluster.flinkCommand());
    return this;
  }

  void runCommands() throws Exception {
    for (Example example : page.examples()) {
      var output = new StringBuilder();
      for (Command command : example.commands()) {
        if (!command.isPartOfTheBuild()) {
          output.append(outputOf(command));
        }
      }
      assertShows(example, output.toString());
    }
  }

  /** Each line of the sample must be in the output. Numbers may vary, and "..." is any text. */
  private void assertShows(Example example, String output) {
    for (String line : example.sample().lines().toList()) {
      assertThat(output)
          .as("%s shows \"%s\" as output of %s", page, line, example.commands())
          .containsPattern(
              ManualPage.groupsOf("(\\.\\.\\.|\\d+(?:,\\d{3})*|\\p{L}+|\\S)", line)
                  .map(PageRunner::patternOf)
                  .collect(joining("\\s*")));
    }
  }

  private static String patternOf(String token) {
    if (token.equals("...")) {
      return "(?s:.*?)";
    }
    return Character.isDigit(token.charAt(0)) ? "\\d+(?:,\\d{3})*" : Pattern.quote(token);
  }

  /** A command that stands on several pages runs once, unless it shares state with others. */
  private String outputOf(Command command) throws Exception {
    if (OWN_STATE.matcher(command.line()).find()) {
      return run(command);
    }
    FutureTask<String> task =
        SHARED.computeIfAbsent(command, unused -> new FutureTask<>(() -> run(command)));
    task.run();
    return task.get();
  }

  private String run(Command command) throws Exception {
    String line = command.line();
    if (line.contains("my-engine.jar")) {
      buildEngine();
    }
    String script =
        "PATH='%s':$PATH\n%s"
            .formatted(
                programs, needsCluster(command) ? line.replace(CLUSTER, cluster.address) : line);
    try (var child =
        new Child(folder, List.of("bash", "-euo", "pipefail", "-c", script), ONE_RULE)) {
      try {
        child.assertExits(command.status());
        assertEffects(line, child.out() + child.err());
      } catch (AssertionError failure) {
        throw new AssertionError(page + ": " + line + "\n" + failure.getMessage(), failure);
      }
      return child.err() + child.out();
    }
  }

  private void assertEffects(String line, String output) throws Exception {
    ManualPage.groupsOf(" (?:--html|--record|-o) ([\\w./-]+)(?= |$)", line)
        .forEach(file -> assertThat(folder.resolve(file)).isNotEmptyFile());
    if (line.matches("(bin/landfall jar|flink run) .*")) {
      await()
          .untilAsserted(() -> assertThat(cluster.get("/overview")).contains("\"jobs-running\":1"));
    } else if (line.startsWith("bin/landfall kill ")) {
      assertThat(cluster.get("/overview")).contains("\"jobs-running\":0");
    } else if (line.startsWith("bin/landfall local ")) {
      assertThat(output).containsPattern("component +grouping +task +received");
    } else if (line.contains("bin/landfall conformance")) {
      assertThat(output).containsPattern("\\[1/\\d+] .*: ok");
    }
  }

  /** Packs the page's engine as the page says. Its command {@code mine} is Landfall's. */
  private void buildEngine() throws IOException {
    Path classes = Files.createDirectory(folder.resolve("engine"));
    Path source =
        Files.writeString(
            folder.resolve("MyEngine.java"),
            "import dev.landfall.conformance.*; import java.util.*;\n"
                + page.blocks().stream()
                    .map(ManualPage.Block::body)
                    .filter(body -> body.contains("class MyEngine"))
                    .collect(joining()));
    List<String> options = new ArrayList<>(List.of("-proc:none", "-d", classes.toString()));
    options.addAll(List.of("-cp", Home.sourceOf(Engine.class).toString(), source.toString()));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, options.toArray(String[]::new)))
        .as("javac's status")
        .isZero();
    Files.writeString(
        Files.createDirectories(classes.resolve("META-INF/services"))
            .resolve(Engine.class.getName()),
        "MyEngine\n");
    Home.addFiles(folder.resolve("my-engine.jar"), classes);
    install(programs.resolve("mine"), List.of(Home.LAUNCHER));
  }

  /** Writes a program that passes its arguments on to {@code command}. */
  private static void install(Path program, List<?> command) throws IOException {
    Files.createDirectories(program.getParent());
    Files.writeString(
        program,
        command.stream()
            .map(word -> "'" + word + "'")
            .collect(joining(" ", "#!/bin/sh\nexec ", " \"$@\"\n")));
    assertThat(program.toFile().setExecutable(true)).isTrue();
  }
}
