package dev.landfall.internal.plan;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/**
 * What each worker of a topology takes of its slot's managed memory, in megabytes.
 *
 * @param askedHeap is 0 if the topology leaves the heap to the slot
 * @param leastHeap is at least the initial heap that its options ask for
 * @param offHeap what the components declare beside their heap
 * @param backend what the state backend beside the worker takes
 */
public record WorkerMemory(int askedHeap, int leastHeap, int offHeap, int backend) {
  /** Flink's setting for the memory that a TaskManager divides among its slots. */
  public static final String FLINK_SETTING = "taskmanager.memory.managed.size";

  /**
   * Holds a heap setting that the topology itself has made. In the merged conf it may look like
   * Storm's default.
   */
  private static final String OWN_HEAP = "landfall.worker.heap.asked.mb";

  private static final List<String> HEAP_SETTINGS =
      List.of(Config.TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB, Config.WORKER_HEAP_MEMORY_MB);
  private static final int MIN_HEAP = 128;

  /** For classes, compiled code and stacks a JVM gets this, or a quarter of its heap if more. */
  private static final int MIN_OVERHEAD = 128;

  private static final long MEGABYTE = 1 << 20;
  private static final String SIZE = "(\\d{1,15})([kKmMgG]?)";
  private static final Pattern MAX_HEAP = Pattern.compile("(?:-Xmx|-XX:MaxHeapSize=)" + SIZE);
  private static final Pattern FIRST_HEAP = Pattern.compile("(?:-Xms|-XX:InitialHeapSize=)" + SIZE);

  public static WorkerMemory of(Plan plan) {
    Map<String, Object> conf = plan.submission().conf();
    List<String> options = WorkerOptions.of(conf);
    int asked = lastSize(MAX_HEAP, options);
    int first = lastSize(FIRST_HEAP, options);
    if (asked == 0) {
      int ofSettings =
          Stream.concat(HEAP_SETTINGS.stream(), Stream.of(OWN_HEAP))
              .filter(key -> !WorkerOptions.isStormsDefault(key, conf.get(key)))
              .mapToInt(key -> (int) Math.ceil(ObjectReader.getDouble(conf.get(key), 0.0)))
              .findFirst()
              .orElse(0);
      asked = Math.max(ofSettings, ofComponents(plan, conf, ResourceAwareCounts.Memory.ON_HEAP));
    }
    return new WorkerMemory(
        asked == 0 ? 0 : Math.max(asked, first),
        Math.max(MIN_HEAP, first),
        ofComponents(plan, conf, ResourceAwareCounts.Memory.OFF_HEAP),
        DurableState.isWantedBy(plan) ? DurableState.BACKEND_MEGABYTES : 0);
  }

  /** Returns a topology's own conf with what {@link #of} could not tell from the merged one. */
  static Map<String, Object> mark(Map<String, Object> own) {
    return HEAP_SETTINGS.stream()
        .filter(key -> WorkerOptions.isStormsDefault(key, own.get(key)))
        .findFirst()
        .map(key -> Utils.merge(own, Map.of(OWN_HEAP, requireNonNull(own.get(key)))))
        .orElse(own);
  }

  /** The least managed memory that a slot must have. */
  public int slotMegabytes() {
    return totalWith(askedHeap > 0 ? askedHeap : leastHeap) + backend;
  }

  /** Returns the worker's heap in a slot with that much managed memory. */
  public int heapIn(long slotMegabytes) {
    long rest = slotMegabytes - offHeap - backend;
    return askedHeap > 0
        ? askedHeap
        : (int) Math.max(leastHeap, Math.min(rest - MIN_OVERHEAD, rest * 4 / 5));
  }

  /** Returns all the memory of a worker with that heap. */
  public int totalWith(int heap) {
    return heap + overheadWith(heap) + offHeap;
  }

  /** Returns what a slot allows the JVM itself, beside that heap. */
  public static int overheadWith(int heap) {
    return Math.max(MIN_OVERHEAD, heap / 4);
  }

  /** Returns the sum in the fullest worker, or 0 if all components have Storm's default. */
  private static int ofComponents(
      Plan plan, Map<String, Object> conf, ResourceAwareCounts.Memory kind) {
    double[] byWorker = new double[plan.workerCount()];
    Set<Double> amounts = new HashSet<>();
    for (Component component : plan.components()) {
      Map<String, Object> own =
          Utils.parseJson(
              Utils.getComponentCommon(plan.submission().systemTopology(), component.id())
                  .get_json_conf());
      double amount = kind.in(own).or(() -> kind.in(conf)).orElse(0.0);
      amounts.add(amount);
      component.executors().forEach(executor -> byWorker[executor.worker()] += amount);
    }
    return amounts.stream().allMatch(amount -> WorkerOptions.isStormsDefault(kind.key(), amount))
        ? 0
        : (int) Math.ceil(Arrays.stream(byWorker).max().orElse(0));
  }

  /** Returns the megabytes of the last option of that form, or 0 if there is none. */
  private static int lastSize(Pattern form, List<String> options) {
    double bytes = 0;
    for (String option : options) {
      Matcher size = form.matcher(option);
      if (size.matches()) {
        String unit = size.group(2).toLowerCase(Locale.ROOT);
        bytes =
            Double.parseDouble(size.group(1))
                * Math.pow(1024, unit.isEmpty() ? 0 : "kmg".indexOf(unit) + 1);
      }
    }
    return (int) Math.min(1 << 30, Math.ceil(bytes / MEGABYTE));
  }
}
