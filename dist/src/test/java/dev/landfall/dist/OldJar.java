package dev.landfall.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Builds jars as users of an earlier Storm built them. */
final class OldJar {
  private OldJar() {}

  /** Compiles the sources of a folder of resources against that Storm and any libraries. */
  static Path compile(String resources, String storm, Path folder, Path... libraries)
      throws IOException {
    return compile(sourcesIn(Home.resource(resources)), storm, folder, libraries);
  }

  /** The examples under the names of Storm 0, with a main that runs them all. */
  static Path scenarios(String storm, Path folder) throws IOException {
    List<Path> sources = new ArrayList<>(sourcesIn(Home.resource("storm0")));
    for (Path example : sourcesIn(Home.EXAMPLES.resolveSibling("../src/main/java").normalize())) {
      if (!List.of("StatefulWordCount.java", "package-info.java")
          .contains(example.getFileName().toString())) {
        sources.add(
            Files.writeString(
                folder.resolve(example.getFileName()), renamed(Files.readString(example))));
      }
    }
    return compile(sources, storm, folder);
  }

  private static String renamed(String source) {
    return source
        .replace("org.apache.storm.trident.", "storm.trident.")
        .replace("org.apache.storm.", "backtype.storm.")
        .replace("Map<String, Object> conf", "Map conf")
        .replace("import org.jspecify.annotations.Nullable;", "")
        .replace("@Nullable ", "")
        .replace(
            ".filter(new PrintDave())", ".each(new Fields(\"actor\", \"text\"), new PrintDave())")
        .replace("try (DRPCClient client = DRPCClient.getConfiguredClient(conf)) {", "{")
        .replace("client.execute", "Scenarios.DRPC.execute")
        .replace("newDRPCStream(\"counts\")", "newDRPCStream(\"counts\", Scenarios.DRPC)");
  }

  private static List<Path> sourcesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {

      return files.filter(file -> file.toString().endsWith(".java")).toList();
    }
  }

  private static Path compile(List<Path> sources, String storm, Path folder, Path... libraries)
      throws IOException {
    Path classes = Files.createDirectory(folder.resolve("classes"));
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-nowarn",
                "-proc:none",
                "-sourcepath",
                classes.toString(),
                "-d",
                classes.toString(),
                "-cp",
                Stream.concat(
                        Stream.of(
                            Home.outsideJar("storm-core-" + storm),
                            Home.sourceOf(org.json.simple.JSONValue.class)),
                        Stream.of(libraries))
                    .map(Path::toString)
                    .collect(joining(File.pathSeparator))));
    sources.forEach(source -> arguments.add(source.toString()));
    var messages = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, messages, messages, arguments.toArray(String[]::new));
    assertThat(status).as(messages.toString(UTF_8)).isZero();
    return Home.addFiles(folder.resolve("old.jar"), classes);
  }
}
