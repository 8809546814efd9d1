package dev.landfall.cluster.internal.client;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.cluster.internal.control.JobNimbus;
import dev.landfall.cluster.internal.job.Rescaling;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.nimbus.Unsupported;
import dev.landfall.internal.plan.Confs;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.Submission;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.storm.Config;
import org.apache.storm.generated.Credentials;
import org.apache.storm.generated.ExecutorSummary;
import org.apache.storm.generated.LogConfig;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/** A new job for a running topology, from the jars that its old job hands back. */
final class Rebalance implements AutoCloseable {
  private final Nimbus.Iface master;
  private final TopologySummary topology;
  private final Path folder = Files.createTempDirectory("landfall-rebalance-");

  Rebalance(Nimbus.Iface master, TopologySummary topology) throws IOException {
    this.master = master;
    this.topology = topology;
  }

  /** Returns the present numbers, with the options over them. */
  Rescaling rescaling(Map<String, Object> conf, RebalanceOptions options) throws TException {
    if (options.is_set_topology_conf_overrides() || options.is_set_topology_resources_overrides()) {
      throw new Unsupported(
          "a rebalance with other settings or resources",
          "Kill the topology, and submit it with them.");
    }
    Map<String, Integer> executors = new TreeMap<>();
    master.getTopologyInfo(topology.get_id()).get_executors().stream()
        .map(ExecutorSummary::get_component_id)
        .filter(id -> !Utils.isSystemId(id))
        .forEach(id -> executors.merge(id, 1, Integer::sum));
    requireNonNullElse(options.get_num_executors(), Map.<String, Integer>of())
        .forEach(
            (component, count) -> {
              if (executors.replace(
                      component, positive("executors of \"" + component + "\"", count))
                  == null) {
                throw new Engine.Refusal(
                    "Topology \"%s\" has no component \"%s\". Choose among %s."
                        .formatted(topology.get_name(), component, executors.keySet()));
              }
            });
    int workers =
        options.is_set_num_workers()
            ? positive("workers", options.get_num_workers())
            : ObjectReader.getInt(conf.get(Config.TOPOLOGY_WORKERS));
    return new Rescaling(workers, executors, topology.get_status().equals("ACTIVE"));
  }

  /** Returns the plan that the new job will make. */
  Plan planAfter(Rescaling change) throws TException {
    String id = topology.get_id();
    Submission present =
        new Submission(
            topology.get_name(),
            id,
            master.getTopologyConf(id),
            master.getUserTopology(id),
            master.getTopology(id),
            change.isActive(),
            Map.of());
    return Plan.of(present.rebalanced(change.workers(), change.executors(), change.isActive()));
  }

  /** What commands have changed in the old job, and its jars therefore lack. */
  record Carried(Credentials credentials, LogConfig logLevels) {
    static final Carried NOTHING = new Carried(new Credentials(Map.of()), new LogConfig());

    void giveTo(Nimbus.Iface cluster, TopologySummary topology) throws TException {
      if (credentials.get_creds_size() > 0) {
        cluster.uploadNewCredentials(topology.get_name(), credentials);
      }
      if (logLevels.get_named_logger_level_size() > 0) {
        cluster.setLogConfig(topology.get_id(), logLevels);
      }
    }
  }

  Carried carried() throws TException {
    return new Carried(
        Utils.thriftDeserialize(
            Credentials.class, Utils.toByteArray(master.downloadChunk(JobNimbus.CREDENTIALS))),
        master.getLogConfig(topology.get_id()));
  }

  static Duration waitOf(Map<String, Object> conf, RebalanceOptions options) {
    return options.is_set_wait_secs()
        ? Duration.ofSeconds(options.get_wait_secs())
        : Confs.messageTimeout(conf);
  }

  List<Path> downloadJars() throws TException, IOException {
    List<Path> jars = new ArrayList<>();
    for (String key : master.listBlobs("").get_keys()) {
      Path jar = folder.resolve(jars.size() + ".jar");
      try (FileChannel out =
          FileChannel.open(jar, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        int written;
        do {
          written = out.write(master.downloadBlobChunk(key + ":" + out.position()));
        } while (written > 0);
      }
      jars.add(jar);
    }
    if (jars.isEmpty()) {
      throw new Engine.Refusal(
          "Topology \"%s\" is a packaged job, whose id would change. Package it with the new numbers, and deploy that."
              .formatted(topology.get_name()));
    }
    return jars;
  }

  @Override
  public void close() throws IOException {
    Utils.forceDelete(folder.toString());
  }

  private static int positive(String what, int count) {
    if (count < 1) {
      throw new Engine.Refusal("The number of %s is %d. Give 1 or more.".formatted(what, count));
    }
    return count;
  }
}
