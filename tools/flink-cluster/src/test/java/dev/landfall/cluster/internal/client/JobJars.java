package dev.landfall.cluster.internal.client;

import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.remote.PackagedTopology;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.storm.utils.Utils;

/**
 * Makes the jars of jobs that take all their classes from the test's class path. Such a job starts
 * in a fraction of the usual time, and shares static fields with the test.
 *
 * <p>A job looks for its topology beside Landfall's classes, which here means on the test's class
 * path. So only the topology that was written last can start.
 */
final class JobJars {
  private static final Path TEST_CLASSES =
      Path.of(
          URI.create(JobJars.class.getProtectionDomain().getCodeSource().getLocation().toString()));

  private JobJars() {}

  static List<Path> of(PackagedTopology topology) throws IOException {
    byte[] bytes = Utils.javaSerialize(topology);
    Path entry = TEST_CLASSES.resolve(PackagedTopology.ENTRY);
    Files.createDirectories(entry.getParent());
    Files.write(entry, bytes);
    entry.toFile().deleteOnExit();

    Path jar = Files.createTempFile("topology", ".jar");
    jar.toFile().deleteOnExit();
    try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry(PackagedTopology.ENTRY));
      out.write(bytes);
    }
    return List.of(jar);
  }

  /** Returns the job that Flink's own client builds from the jar of {@code landfall package}. */
  static StreamGraph packagedJob(
      Submission submission, String engine, Map<String, String> flinkSettings, String... arguments)
      throws IOException {
    return JobGraphs.build(
        of(new PackagedTopology(submission, engine, true)),
        Configuration.fromMap(flinkSettings),
        List.of(arguments));
  }
}
