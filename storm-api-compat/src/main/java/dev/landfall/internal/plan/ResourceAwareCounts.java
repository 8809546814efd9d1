package dev.landfall.internal.plan;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.Constants;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.ObjectReader;

/**
 * The numbers of ackers and event loggers under Storm's Resource Aware Scheduler. Nimbus derives
 * them from the workers that the topology's memory would fill. They shift task ids, by which state
 * is named.
 */
public final class ResourceAwareCounts {
  /** The key under which a cluster names its scheduler. */
  public static final String SETTING = "storm.scheduler";

  public static final String SCHEDULER =
      "org.apache.storm.scheduler.resource.ResourceAwareScheduler";
  private static final double DEFAULT_WORKER_HEAP_MB = 768;

  /**
   * One kind of memory.
   *
   * @param name in a map of resources, where {@code key} may stand for it
   */
  record Memory(String name, String key, String ackerKey) {
    static final Memory ON_HEAP =
        new Memory(
            Constants.COMMON_ONHEAP_MEMORY_RESOURCE_NAME,
            Config.TOPOLOGY_COMPONENT_RESOURCES_ONHEAP_MEMORY_MB,
            Config.TOPOLOGY_ACKER_RESOURCES_ONHEAP_MEMORY_MB);
    static final Memory OFF_HEAP =
        new Memory(
            Constants.COMMON_OFFHEAP_MEMORY_RESOURCE_NAME,
            Config.TOPOLOGY_COMPONENT_RESOURCES_OFFHEAP_MEMORY_MB,
            Config.TOPOLOGY_ACKER_RESOURCES_OFFHEAP_MEMORY_MB);

    /** A map of resources wins over the plain setting beside it. */
    Optional<Double> in(Map<String, Object> conf) {
      Map<?, ?> resources =
          conf.get(Config.TOPOLOGY_COMPONENT_RESOURCES_MAP) instanceof Map<?, ?> map
              ? map
              : Map.of();
      return Stream.of(resources.get(name), resources.get(key), conf.get(key))
          .filter(Objects::nonNull)
          .findFirst()
          .map(ObjectReader::getDouble);
    }

    double ofAcker(Map<String, Object> conf) {
      return ObjectReader.getDouble(conf.get(ackerKey), in(conf).orElse(0.0));
    }
  }

  private ResourceAwareCounts() {}

  /** Whether a cluster with this conf has that scheduler. A topology cannot choose it. */
  public static boolean applyTo(Map<String, Object> cluster) {
    return SCHEDULER.equals(cluster.get(SETTING));
  }

  /** Returns the settings that Nimbus adds to {@code conf}. */
  static Map<String, Object> of(Map<String, Object> conf, StormTopology topology)
      throws InvalidTopologyException {
    int workers = estimateWorkers(conf, topology);
    int perWorker = ObjectReader.getInt(conf.get(Config.TOPOLOGY_RAS_ACKER_EXECUTORS_PER_WORKER));
    Object given = conf.get(Config.TOPOLOGY_ACKER_EXECUTORS);
    int ackers = ObjectReader.getInt(given, workers * perWorker);
    if (given != null) {
      perWorker = workers == 0 ? 0 : (ackers + workers - 1) / workers;
    }
    return Map.of(
        Config.TOPOLOGY_ACKER_EXECUTORS, ackers,
        Config.TOPOLOGY_RAS_ACKER_EXECUTORS_PER_WORKER, perWorker,
        Config.TOPOLOGY_EVENTLOGGER_EXECUTORS,
            ObjectReader.getInt(conf.get(Config.TOPOLOGY_EVENTLOGGER_EXECUTORS), workers));
  }

  /**
   * Nimbus counts the heap of each task, not of each executor. For the ackers that another
   * scheduler would give, it counts the memory off the heap too.
   */
  private static int estimateWorkers(Map<String, Object> conf, StormTopology topology)
      throws InvalidTopologyException {
    StormTopology sized = Confs.withTaskCounts(conf, topology);
    double megabytes = 0;
    for (Object component :
        Stream.concat(sized.get_bolts().values().stream(), sized.get_spouts().values().stream())
            .toList()) {
      Map<String, Object> own = StormCommon.componentConf(component);
      megabytes +=
          Memory.ON_HEAP.in(own).or(() -> Memory.ON_HEAP.in(conf)).orElse(0.0)
              * ObjectReader.getInt(own.get(Config.TOPOLOGY_TASKS));
    }
    int ackers =
        Math.min(
            ObjectReader.getInt(
                conf.get(Config.TOPOLOGY_ACKER_EXECUTORS),
                ObjectReader.getInt(conf.get(Config.TOPOLOGY_WORKERS))),
            ObjectReader.getInt(conf.get(Config.TOPOLOGY_MAX_TASK_PARALLELISM), Integer.MAX_VALUE));
    megabytes += ackers * (Memory.ON_HEAP.ofAcker(conf) + Memory.OFF_HEAP.ofAcker(conf));
    double workerHeap =
        ObjectReader.getDouble(
            conf.get(Config.TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB),
            ObjectReader.getDouble(conf.get(Config.WORKER_HEAP_MEMORY_MB), DEFAULT_WORKER_HEAP_MB));
    return (int) Math.ceil(megabytes / workerHeap);
  }
}
