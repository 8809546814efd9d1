package dev.landfall.cluster.internal.client;

import dev.landfall.TopologyFailedException;
import dev.landfall.cluster.internal.job.JobMain;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.workarounds.ContextLoader;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.client.program.PackagedProgram;
import org.apache.flink.client.program.PackagedProgramUtils;
import org.apache.flink.client.program.ProgramInvocationException;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.streaming.api.graph.StreamGraph;

/**
 * Builds a job by calling the {@link JobMain} in its own jars, which may be of an earlier release.
 */
final class JobGraphs {
  private JobGraphs() {}

  /** One at a time, as Flink hands the program its environment through a static. */
  static synchronized PreparedJob build(
      List<Path> jars, Configuration settings, List<String> arguments) {
    Configuration conf =
        new Configuration(settings)
            .set(CoreOptions.CLASSLOADER_RESOLVE_ORDER, "child-first")
            .set(CoreOptions.CHECK_LEAKED_CLASSLOADER, false);
    try (PackagedProgram program =
            PackagedProgram.newBuilder()
                .setUserClassPaths(urls(jars))
                .setEntryPointClassName(JobMain.class.getName())
                .setArguments(arguments.toArray(String[]::new))
                .setConfiguration(conf)
                .build();
        ContextLoader unused = new ContextLoader(program.getUserCodeClassLoader())) {
      StreamGraph graph =
          (StreamGraph) PackagedProgramUtils.getPipelineFromProgram(program, settings, 1, false);
      return PreparedJob.of(graph, jars, program.getUserCodeClassLoader());
    } catch (ProgramInvocationException | IOException e) {
      if (e.getCause() instanceof IllegalArgumentException refusal) {
        throw new Engine.Refusal(
            refusal.getMessage()
                + (arguments.isEmpty()
                    ? ""
                    : " A rebalance keeps the conf: to change it, kill the topology and submit it again."));
      }
      throw new TopologyFailedException("The job could not be built", e);
    }
  }

  private static List<URL> urls(List<Path> jars) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path jar : jars) {
      urls.add(jar.toUri().toURL());
    }
    return urls;
  }
}
