package dev.landfall.cli.internal.cluster;

import dev.landfall.cli.internal.boot.Boot;
import dev.landfall.cli.internal.process.ScratchFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The jars of {@code lib/beam} that a cluster job needs. The others are Flink's, or serve the
 * DirectRunner and portable pipelines.
 *
 * <p>Beam also needs Snappy, but takes Flink's, which flink-runtime depends on. A copy in the job
 * would have a TaskManager unpack and load its native library once more for each submit.
 */
final class BeamJars {
  private static final String DATABIND = "jackson-databind-";

  /** The starts of the file names of those that go unchanged. */
  private static final List<String> NEEDED =
      List.of(
          "landfall-beam-runner",
          "beam-sdks-java-core-",
          "beam-runners-core-java-",
          "beam-runners-flink-",
          "beam-model-",
          "beam-vendor-",
          "byte-buddy-",
          "jackson-annotations-",
          "jackson-core-",
          "joda-time-",
          "opentelemetry-");

  private BeamJars() {}

  static List<Path> prepare() throws IOException {
    // This process runs Beam too, to build the job.
    ScratchFolder.holdSnappyLibrary();
    List<Path> installed = Boot.jars("beam");
    Path databind = Files.createTempFile(ScratchFolder.folder(), DATABIND, ".jar");
    JacksonPatch.write(startingWith(DATABIND, installed).get(0), databind);
    List<Path> jars = new ArrayList<>(List.of(databind));
    for (String name : NEEDED) {
      jars.addAll(startingWith(name, installed));
    }
    return jars;
  }

  private static List<Path> startingWith(String name, List<Path> jars) throws IOException {
    List<Path> found =
        jars.stream().filter(jar -> jar.getFileName().toString().startsWith(name)).toList();
    if (found.isEmpty()) {
      throw new NoSuchFileException(Boot.home().resolve("lib/beam") + "/" + name + "*.jar");
    }
    return found;
  }
}
