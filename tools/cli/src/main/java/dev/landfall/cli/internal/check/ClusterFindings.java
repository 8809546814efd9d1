package dev.landfall.cli.internal.check;

import dev.landfall.cli.internal.program.StormFields;
import dev.landfall.cli.internal.program.TridentZooKeeper;
import dev.landfall.cli.internal.program.UserProgram;
import dev.landfall.internal.plan.DurableState;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.WorkerMemory;
import java.util.ArrayList;
import java.util.List;
import org.apache.storm.Config;
import org.apache.storm.drpc.DRPCSpout;
import org.apache.storm.utils.DRPCClient;
import org.apache.storm.utils.ObjectReader;

/**
 * Finds what the cluster must supply: slots, memory, ZooKeeper and DRPC servers. It contacts none
 * of them.
 */
final class ClusterFindings {
  private ClusterFindings() {}

  static List<Finding> of(UserProgram program, Plan plan, List<ComponentObjects> components) {
    List<Finding> findings = new ArrayList<>(List.of(slots(plan)));
    if (DurableState.isWantedBy(plan)) {
      findings.add(
          FindingCode.NEEDS_CHECKPOINTS.overall(
              "The topology's stateful bolts keep their state in Flink's checkpoints, and else only in memory.",
              "Give the cluster a directory for them in execution.checkpointing.dir."));
    }
    TridentZooKeeper.of(plan.submission(), program)
        .map(ClusterFindings::zooKeeper)
        .ifPresent(findings::add);
    components.stream()
        .filter(component -> component.isSpout() && component.has(DRPCSpout.class))
        .map(ClusterFindings::drpc)
        .forEach(findings::add);
    if (!System.getenv().getOrDefault("STORM_EXT_CLASSPATH", "").isEmpty()) {
      findings.add(
          FindingCode.EXT_CLASSPATH.overall(
              "What STORM_EXT_CLASSPATH names is not checked, and does not travel to a cluster.",
              "Name those jars in --jars."));
    }
    return findings;
  }

  private static Finding slots(Plan plan) {
    int slots = plan.workerCount();
    return FindingCode.NEEDS_SLOTS.overall(
        "The topology takes %d slot%s, one for each worker. A slot needs at least %d MB of managed memory."
            .formatted(slots, slots == 1 ? "" : "s", WorkerMemory.of(plan).slotMegabytes()),
        "Have that many free, and give each TaskManager that much for each of its slots in %s."
            .formatted(WorkerMemory.FLINK_SETTING));
  }

  private static Finding zooKeeper(TridentZooKeeper zooKeeper) {
    return zooKeeper.isNamed()
        ? FindingCode.NEEDS_ZOOKEEPER.overall(
            "Trident keeps its transactions in the ZooKeeper on port %d of %s."
                .formatted(zooKeeper.port(), zooKeeper.hosts()),
            "Keep it running, within reach of each TaskManager.")
        : FindingCode.ZOOKEEPER_NOT_NAMED.overall(
            "Trident needs a ZooKeeper, and without one a submit to a cluster is refused.",
            "Name yours in " + Config.STORM_ZOOKEEPER_SERVERS + ".");
  }

  /**
   * Whether the spout was built with a LocalDRPC. One that was built without any server holds the
   * id of the DRPC service that this command has installed.
   */
  private static boolean hasLocalServer(DRPCSpout spout) {
    Object server = StormFields.read(DRPCSpout.class, "localDrpcId", spout);
    return server != null && !server.equals(DRPCClient.getOverrideServiceId());
  }

  private static Finding drpc(ComponentObjects spout) {
    List<String> servers = ObjectReader.getStrings(spout.conf().get(Config.DRPC_SERVERS));
    if (spout.all(DRPCSpout.class).anyMatch(ClusterFindings::hasLocalServer)) {
      return FindingCode.DRPC_NOT_NAMED.at(
          spout.id(),
          spout.subject() + " takes requests from a LocalDRPC, which exists only in a local run.",
          "For a cluster, build it without one, and name your DRPC servers in drpc.servers.");
    }
    return servers.isEmpty()
        ? FindingCode.DRPC_NOT_NAMED.at(
            spout.id(),
            spout.subject() + " takes requests from DRPC servers on a cluster, and none is named.",
            "Start one with 'landfall drpc', and name it in drpc.servers.")
        : FindingCode.NEEDS_DRPC.at(
            spout.id(),
            spout.subject() + " takes requests from the DRPC servers " + servers + ".",
            "Keep them running, within reach of each TaskManager.");
  }
}
