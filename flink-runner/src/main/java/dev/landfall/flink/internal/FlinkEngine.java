package dev.landfall.flink.internal;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.landfall.flink.internal.flinkapi.MiniClusterJobs;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.launch.Job;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Runs each topology on a MiniCluster of its own, sized for its plan and bound to loopback. */
public final class FlinkEngine implements Engine {

  private static final MemorySize OTHER_DIRECT_MEMORY = MemorySize.ofMebiBytes(32);

  @Override
  public String name() {
    return "flink";
  }

  @Override
  public Job start(Plan plan) throws Exception {
    Configuration conf = configure(plan);
    StreamExecutionEnvironment env = new StreamExecutionEnvironment(conf);
    JobTranslator.translate(plan, new PackedPlan(plan, new RunMode.Local()), env);
    return MiniClusterJobs.run(env, conf, plan.submission().name(), plan.width());
  }

  private static Configuration configure(Plan plan) throws Refusal {
    Configuration conf = MiniClusterJobs.settings();
    long channels = 0;
    for (Component sender : plan.components()) {
      channels += 2L * sender.executors().size(); // The control edge to its feedback sink.
      List<Component> receivers = new ArrayList<>(plan.feedbackReceivers(sender));
      plan.forwardEdgesFrom(sender).forEach(edge -> receivers.add(plan.component(edge.to())));
      for (Component receiver : receivers) {
        channels += (sender.executors().size() + 1L) * (receiver.executors().size() + 1L);
      }
    }
    // A channel needs up to three buffers, and each of its ends a few to share.
    long buffers = 128 + 4 * channels;
    MemorySize segment = new MemorySize(buffers > 4096 ? 4096 : 32768);
    checkDirectMemory(plan, segment.multiply((double) buffers));
    conf.set(TaskManagerOptions.MEMORY_SEGMENT_SIZE, segment);
    conf.set(TaskManagerOptions.NETWORK_MEMORY_MIN, segment.multiply((double) buffers));
    conf.set(TaskManagerOptions.NETWORK_MEMORY_MAX, segment.multiply((double) buffers));
    return conf;
  }

  private static void checkDirectMemory(Plan plan, MemorySize network) throws Refusal {
    long set =
        Long.parseLong(
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .getVMOption("MaxDirectMemorySize")
                .getValue());
    MemorySize limit = new MemorySize(set > 0 ? set : Runtime.getRuntime().maxMemory());
    MemorySize needed = network.add(OTHER_DIRECT_MEMORY);
    if (needed.compareTo(limit) > 0) {
      throw new Refusal(
          "Topology \"%s\" needs %d MB of direct memory to connect its executors, but the JVM allows %d MB. Give it fewer executors, or put -XX:MaxDirectMemorySize=%2$dm in STORM_JAR_JVM_OPTS."
              .formatted(
                  plan.submission().name(), needed.getMebiBytes() + 1, limit.getMebiBytes()));
    }
  }
}
