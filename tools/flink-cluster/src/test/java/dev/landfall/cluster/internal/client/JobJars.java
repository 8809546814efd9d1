package dev.landfall.cluster.internal.client;

import static java.util.stream.Collectors.joining;

import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.remote.PackagedTopology;
import dev.landfall.internal.remote.WorkerBundle;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.storm.Config;
import org.apache.storm.utils.Utils;

/**
 * Makes the jars of jobs that take all their classes from the test's class path, as their workers
 * do. Such a job starts in a fraction of the usual time.
 *
 * <p>A job looks for its topology beside Landfall's classes, which here means on the test's class
 * path. So only the topology that was written last can start.
 */
public final class JobJars {
  /** The setting with which a worker takes less time to start. */
  public static final Map<String, Object> QUICK_WORKERS =
      Map.of(Config.WORKER_CHILDOPTS, "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");

  private static final Path TEST_CLASSES =
      Path.of(
          URI.create(JobJars.class.getProtectionDomain().getCodeSource().getLocation().toString()));

  private JobJars() {}

  static List<Path> of(PackagedTopology topology) throws IOException {
    Path jar = write(topology);
    try (FileSystem zip = FileSystems.newFileSystem(jar);
        Stream<Path> files = Files.walk(zip.getPath("META-INF"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path copy = TEST_CLASSES.resolve(file.toString());
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy, StandardCopyOption.REPLACE_EXISTING).toFile().deleteOnExit();
      }
    }
    return List.of(jar);
  }

  /** Returns a jar with the topology and its workers' bundle, and with no classes. */
  private static Path write(PackagedTopology topology) throws IOException {
    Path jar = temporaryJar();
    try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry(PackagedTopology.ENTRY));
      out.write(Utils.javaSerialize(topology));
      WorkerBundle.write(List.of(workersClassPath()), Map.of(), "{}", out);
    }
    return jar;
  }

  /** Returns a jar whose manifest names the test's class path, without the engines' libraries. */
  private static Path workersClassPath() throws IOException {
    var manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest
        .getMainAttributes()
        .put(
            Attributes.Name.CLASS_PATH,
            Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(File::new)
                .filter(entry -> !entry.getName().matches("(flink|beam)-.*"))
                .map(entry -> entry.toURI().toString())
                .collect(joining(" ")));
    Path jar = temporaryJar();
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    return jar;
  }

  private static Path temporaryJar() throws IOException {
    Path jar = Files.createTempFile("topology", ".jar");
    jar.toFile().deleteOnExit();
    return jar;
  }

  /** Returns the job that Flink's own client builds from the jar of {@code landfall package}. */
  public static StreamGraph packagedJob(
      Submission submission, String engine, Map<String, String> flinkSettings, String... arguments)
      throws IOException {
    return JobGraphs.build(
            of(new PackagedTopology(submission, engine, true)),
            Configuration.fromMap(flinkSettings),
            List.of(arguments))
        .graph;
  }
}
