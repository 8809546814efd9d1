package dev.landfall.cli.internal.cluster;

import dev.landfall.internal.plan.DurableState;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.WorkerMemory;
import dev.landfall.internal.remote.FlinkRelease;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.storm.shade.com.google.common.net.UrlEscapers;
import org.apache.storm.shade.org.yaml.snakeyaml.DumperOptions;
import org.apache.storm.shade.org.yaml.snakeyaml.Yaml;

/**
 * The resource with which Flink's Kubernetes operator runs a packaged job: a pod of one slot for
 * each worker.
 */
final class FlinkDeployment {
  private static final String JARS = "/opt/flink/usrlib/";
  private static final String STORAGE = "/flink-data";
  private static final int MAX_NAME_LENGTH = 45;

  /** Storm's default, for a worker that takes what fits its slot. */
  private static final int USUAL_HEAP_MEGABYTES = 768;

  /** Flink's framework memory on and off the heap, and a heap for passing batches on. */
  private static final int TASK_MANAGER_MEGABYTES = 128 + 128 + 384;

  private static final int METASPACE_MEGABYTES = 256;

  /** Flink takes a tenth for network buffers, and a tenth of all for the JVM. */
  private static final double LEFT_BY_A_TENTH = 0.9;

  private FlinkDeployment() {}

  static String of(Plan plan, String jarName, FlinkRelease flink) {
    String name = nameOf(plan.submission().name());
    Map<String, Object> spec = new LinkedHashMap<>();
    spec.put("image", name + ":latest");
    spec.put("flinkVersion", "v" + flink.major() + "_" + flink.minor());
    spec.put("serviceAccount", "flink");
    spec.put("flinkConfiguration", settings(slotMegabytes(plan)));
    spec.put("jobManager", Map.of("resource", resource(2048)));
    spec.put("taskManager", Map.of("resource", resource(processMegabytes(slotMegabytes(plan)))));
    spec.put(
        "podTemplate",
        Map.of(
            "spec",
            sorted(
                Map.of(
                    "containers",
                        List.of(
                            sorted(
                                Map.of(
                                    "name",
                                    "flink-main-container",
                                    "volumeMounts",
                                    List.of(
                                        sorted(
                                            Map.of("name", "flink-data", "mountPath", STORAGE)))))),
                    "volumes",
                        List.of(
                            sorted(
                                Map.of(
                                    "name",
                                    "flink-data",
                                    "persistentVolumeClaim",
                                    Map.of("claimName", name + "-data"))))))));
    // Only this mode uses Flink's stop, which lets pending trees finish.
    spec.put(
        "job",
        sorted(
            Map.of(
                "jarURI",
                "local://" + JARS + UrlEscapers.urlPathSegmentEscaper().escape(jarName),
                "parallelism",
                plan.workerCount(),
                "upgradeMode",
                "savepoint")));
    DumperOptions blocks = new DumperOptions();
    blocks.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    return """
        # Supply two things:
        # - The image: Flink %s on Java 17, with the job's jar in %s, readable by the user flink.
        # - The claim %s-data, which all pods can write at once. Or name other folders in flinkConfiguration.
        """
            .formatted(flink, JARS, name)
        + (DurableState.isWantedBy(plan)
            ? "# Before an upgrade, run 'landfall deactivate' and wait for the message timeout. Else the stateful bolts get the pending tuples twice.\n"
            : "")
        + new Yaml(blocks)
            .dump(
                sorted(
                    Map.of(
                        "apiVersion",
                        "flink.apache.org/v1beta1",
                        "kind",
                        "FlinkDeployment",
                        "metadata",
                        Map.of("name", name),
                        "spec",
                        spec)));
  }

  private static Map<String, Object> settings(int slotMegabytes) {
    return sorted(
        Map.of(
            "taskmanager.numberOfTaskSlots",
            "1",
            WorkerMemory.FLINK_SETTING,
            slotMegabytes + "m",
            "execution.checkpointing.dir",
            "file://" + STORAGE + "/checkpoints",
            "execution.checkpointing.savepoint-dir",
            "file://" + STORAGE + "/savepoints",
            "high-availability.type",
            "kubernetes",
            "high-availability.storageDir",
            "file://" + STORAGE + "/ha"));
  }

  private static int slotMegabytes(Plan plan) {
    WorkerMemory memory = WorkerMemory.of(plan);
    return Math.max(
        memory.slotMegabytes(),
        memory.askedHeap() == 0 ? memory.totalWith(USUAL_HEAP_MEGABYTES) + memory.backend() : 0);
  }

  private static int processMegabytes(int slotMegabytes) {
    double exact =
        ((slotMegabytes + TASK_MANAGER_MEGABYTES) / LEFT_BY_A_TENTH + METASPACE_MEGABYTES)
            / LEFT_BY_A_TENTH;
    return 128 * (int) Math.ceil(exact / 128);
  }

  private static Map<String, Object> resource(int megabytes) {
    return sorted(Map.of("cpu", 1, "memory", megabytes + "m"));
  }

  /** The operator wants a DNS label that leaves room for its suffixes. */
  private static String nameOf(String topology) {
    String label =
        topology
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", "-")
            .replaceFirst("^(?![a-z])-?", "topology-");
    return label.substring(0, Math.min(label.length(), MAX_NAME_LENGTH)).replaceFirst("-$", "");
  }

  private static Map<String, Object> sorted(Map<String, ?> fields) {
    return new TreeMap<>(fields);
  }
}
