package dev.landfall.dist;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Looks into a JVM of a test with the JDK's {@code jcmd}, whose output goes under the folder. */
record Jcmd(Path folder, long pid) {
  String run(String command) throws IOException, InterruptedException {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    return new Child(folder, List.of(jcmd, "-J-XX:TieredStopAtLevel=1", pid, command)).result();
  }

  long liveBytes() throws IOException, InterruptedException {
    return Long.parseLong(TestCluster.find(run("GC.class_histogram"), "Total +\\d+ +(\\d+)"));
  }

  long metaspaceKilobytes() throws IOException, InterruptedException {
    return Long.parseLong(TestCluster.find(run("GC.heap_info"), "Metaspace +used (\\d+)K"));
  }
}
