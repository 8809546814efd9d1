package dev.landfall.dist;

import dev.landfall.conformance.internal.harness.Ports;
import dev.landfall.testflink.internal.Signal;
import dev.landfall.testflink.internal.StandaloneCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * An archive of the classes that a JobManager loads, which nearly halves the start of each daemon.
 */
final class DaemonClassArchive {
  private static Path archive;

  private DaemonClassArchive() {}

  /** Returns the JVM options that use it. The first call writes it. */
  static synchronized String[] options(List<Path> flink) throws IOException {
    if (archive == null) {
      archive = write(flink);
    }
    return new String[] {"-XX:SharedArchiveFile=" + archive, "-Xlog:cds*=off"};
  }

  private static Path write(List<Path> flink) throws IOException {
    Path folder = Files.createTempDirectory(Home.PATH.getParent(), "daemon-classes");
    Path file = folder.resolve("classes.jsa");
    try (StandaloneCluster cluster =
        StandaloneCluster.in(folder, flink, Ports.free(), Ports.free())
            .taskManagers(1)
            .jvmOptions(Home.QUICK_JVM.toArray(String[]::new))
            .jobManagerOptions("-XX:ArchiveClassesAtExit=" + file)
            .start()) {
      cluster.awaitTaskManagers();
      cluster.jobManager().signal(Signal.TERM);
      cluster.jobManager().process().waitFor(2, TimeUnit.MINUTES);
    } catch (InterruptedException e) {
      throw new IOException(e);
    }
    file.toFile().deleteOnExit();
    return file;
  }
}
