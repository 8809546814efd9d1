package dev.landfall.cli.internal.cluster;

import dev.landfall.cli.internal.boot.Boot;
import dev.landfall.cli.internal.oldjars.ClassRelease;
import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.process.ScratchFolder;
import dev.landfall.cli.internal.process.TempFolder;
import dev.landfall.cli.internal.program.TridentZooKeeper;
import dev.landfall.cli.internal.program.UserProgram;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.plan.WorkerOptions;
import dev.landfall.internal.remote.PackagedTopology;
import dev.landfall.internal.remote.RemoteCluster;
import dev.landfall.internal.remote.WorkerBundle;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.ZipException;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The jars of a topology's job: one with its plan and the {@link WorkerBundle}, and those that
 * Flink's processes need to carry its batches.
 */
final class JobJars {
  private static final String MAIN = "dev.landfall.cluster.internal.job.JobMain";
  private static final String SERVICES = "META-INF/services/";
  private static final Pattern LEFT_OUT =
      Pattern.compile("META-INF/[^/]*\\.(SF|RSA|DSA|EC|LIST|MF)|(.*/)?module-info\\.class");

  private static final ClassRelease STORM = new ClassRelease("Storm", 17);

  private final UserProgram program;
  private final String engine;

  /**
   * @param named the value of {@code --engine}, if it was given
   */
  JobJars(UserProgram program, @Nullable String named) {
    this.program = program;
    engine = named != null ? named : Engine.nameIn(Utils.readStormConfig());
    if (!List.of("flink", "beam").contains(engine)) {
      throw CommandException.usage(
          "There is no engine \"" + engine + "\" for a cluster. Choose flink or beam.");
    }
  }

  /** Returns the cluster's settings, which a topology's own settings override. */
  Map<String, Object> conf() {
    return Utils.merge(Utils.readStormConfig(), program.defaults());
  }

  /** Refuses a topology whose tasks need a newer Java than the cluster's {@code release}. */
  void requireLoadable(Submission submission, int release) {
    // A class that is too new for this JVM has been refused already.
    if (release >= Runtime.version().feature()
        || Boolean.TRUE.equals(submission.conf().get(RemoteCluster.SKIP_CHECKS))) {
      return;
    }
    ClassRelease newest =
        program
            .newestClassOf(submission)
            .filter(
                own ->
                    own.release() > STORM.release()
                        && !submission.conf().containsKey(WorkerOptions.JAVA))
            .orElse(STORM);
    if (newest.release() > release) {
      throw new Engine.Refusal(
          "%s was compiled for Java %d, but the cluster runs on Java %d. Run Flink on Java %2$d%s. If only the JobManager has the older Java, add -c %s=true."
              .formatted(
                  newest.name(),
                  newest.release(),
                  release,
                  newest.equals(STORM)
                      ? ""
                      : ", name such a Java in "
                          + WorkerOptions.JAVA
                          + ", or compile with --release "
                          + release,
                  RemoteCluster.SKIP_CHECKS));
    }
  }

  List<Path> jarsOf(Submission submission, boolean isPackaged) throws IOException {
    program.checkLinks(submission);
    TridentZooKeeper.of(submission, program)
        .ifPresent(each -> each.require(submission, !isPackaged));
    program.warnOfSettings(submission);
    byte[] serialized = Utils.javaSerialize(new PackagedTopology(submission, engine, isPackaged));
    List<Path> ofWorker = new ArrayList<>(Boot.jars("core"));
    ofWorker.addAll(program.classPath());
    Path plan = Files.createTempFile(ScratchFolder.folder(), "plan", ".jar");
    try (var out = new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(plan)))) {
      out.putNextEntry(new JarEntry(PackagedTopology.ENTRY));
      out.write(serialized);
      WorkerBundle.write(ofWorker, ConfFolder.files(), ConfFolder.settings(), out);
    }
    if (!isPackaged) {
      // Flink's client writes the job to a file, and would blame the cluster if that failed.
      TempFolder.requireRoom(TempFolder.MEGABYTE + 2L * serialized.length);
    }
    List<Path> jars = new ArrayList<>(List.of(plan));
    // The cluster has its own logging and Kryo, and only tasks need Storm's other libraries.
    jars.addAll(named("core", "(storm-|landfall-storm-|metrics-).*"));
    jars.addAll(Boot.jars("cluster"));
    jars.addAll(named("flink", "landfall-.*"));
    if (engine.equals("beam")) {
      jars.addAll(BeamJars.prepare());
    }
    return jars;
  }

  /**
   * Writes one jar that behaves as the class path {@code jars} does: the first entry of a name
   * wins, and service files are concatenated.
   */
  static void merge(List<Path> jars, OutputStream target) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, MAIN);
    manifest.getMainAttributes().put(Attributes.Name.MULTI_RELEASE, "true");
    Set<String> written = new HashSet<>();
    Map<String, ByteArrayOutputStream> services = new TreeMap<>();
    try (var out = new JarOutputStream(new BufferedOutputStream(target), manifest)) {

      for (Path path : jars) {
        try (var jar = new JarFile(path.toFile(), false)) {
          for (JarEntry entry : Collections.list(jar.entries())) {
            String name = entry.getName();
            if (name.startsWith(SERVICES) && !entry.isDirectory()) {
              ByteArrayOutputStream all =
                  services.computeIfAbsent(name, unused -> new ByteArrayOutputStream());
              jar.getInputStream(entry).transferTo(all);
              all.write('\n');
            } else if (!LEFT_OUT.matcher(name).matches() && written.add(name)) {
              out.setLevel(
                  WorkerBundle.holds(name) ? Deflater.NO_COMPRESSION : Deflater.BEST_SPEED);
              out.putNextEntry(new JarEntry(name));
              jar.getInputStream(entry).transferTo(out);
            }
          }
        } catch (ZipException | EOFException e) {
          throw CommandException.usage(
              "%s is damaged (%s). Build or copy it again.".formatted(path, e.getMessage()));
        }
      }
      for (Map.Entry<String, ByteArrayOutputStream> service : services.entrySet()) {
        out.putNextEntry(new JarEntry(service.getKey()));
        service.getValue().writeTo(out);
      }
    }
  }

  private static List<Path> named(String folder, String pattern) throws IOException {
    return Boot.jars(folder).stream()
        .filter(jar -> jar.getFileName().toString().matches(pattern))
        .toList();
  }
}
