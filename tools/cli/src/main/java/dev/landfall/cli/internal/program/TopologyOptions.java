package dev.landfall.cli.internal.program;

import dev.landfall.cli.internal.oldjars.StagedJars;
import dev.landfall.cli.internal.process.CommandException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The user's program and its conf, given as for {@code storm}. */
public final class TopologyOptions {
  @Parameters(index = "0", paramLabel = "JAR", description = "The topology's jar.")
  String jar = "";

  @Parameters(index = "1", paramLabel = "MAIN", description = "The class whose main submits it.")
  String mainClass = "";

  @Parameters(
      index = "2..*",
      paramLabel = "ARGS",
      description = "For main. Put -- before any that is also an option here.")
  List<String> args = new ArrayList<>();

  @Mixin ConfOptions conf = new ConfOptions();

  @Option(
      names = "--jars",
      split = ",",
      paramLabel = "JAR",
      description = "More jars for the topology's class path.")
  List<String> extraJars = new ArrayList<>();

  @Option(
      names = {
        "--artifacts",
        "--artifactRepositories",
        "--mavenLocalRepositoryDirectory",
        "--proxyUrl",
        "--proxyUsername",
        "--proxyPassword"
      },
      hidden = true)
  List<String> artifactOptions = new ArrayList<>();

  /** Whether that file is one of the user's jars. */
  public boolean names(Path file) throws IOException {
    for (String each : Stream.concat(Stream.of(jar), extraJars.stream()).toList()) {
      Path other = Path.of(each);
      if (Files.exists(file) && Files.exists(other) && Files.isSameFile(file, other)) {
        return true;
      }
    }
    return false;
  }

  /** Puts the program on the class path, and its options where Storm's classes look for them. */
  public UserProgram install() throws IOException {
    if (artifactOptions.stream().anyMatch(value -> !value.isEmpty())) {
      throw CommandException.usage(
          "Landfall does not download --artifacts. Fetch them with 'mvn dependency:copy-dependencies' and name them in --jars.");
    }
    if (jar.startsWith("-") || mainClass.startsWith("-")) {
      throw CommandException.usage(
          "Unknown option "
              + (jar.startsWith("-") ? jar : mainClass)
              + ". Options for main go after its class name.");
    }
    StagedJars jars =
        UserProgram.stage(
            Stream.concat(Stream.of(jar), extraJars.stream().filter(extra -> !extra.isEmpty()))
                .toList());
    return UserProgram.load(jar, jars, mainClass, args, conf.install());
  }
}
