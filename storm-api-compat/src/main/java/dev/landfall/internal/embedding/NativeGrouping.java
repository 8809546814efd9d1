package dev.landfall.internal.embedding;

import dev.landfall.internal.routing.Binding;
import dev.landfall.internal.routing.Grouping;
import dev.landfall.internal.routing.Router;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.storm.Thrift;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.grouping.PartialKeyGrouping;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.trident.partition.IndexHashGrouping;
import org.apache.storm.trident.topology.TransactionAttempt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * A grouping over a native stream. It routes as it would in a topology of the components "source"
 * and "target", whose tasks are 1 to n, and gives the receivers as indexes from 0.
 */
public final class NativeGrouping implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String SOURCE = "source";
  private static final String TARGET = "target";

  /**
   * As bytes, since Flink looks into the fields of a Thrift struct and finds them unserializable.
   */
  private final byte[] thrift;

  private final List<String> fields;
  private final int tasks;

  /** {@code fields} names the values that each call of the router will get. */
  private NativeGrouping(
      org.apache.storm.generated.Grouping grouping, List<String> fields, int tasks) {
    thrift = Utils.thriftSerialize(grouping);
    this.fields = List.copyOf(fields);
    this.tasks = checkTasks(tasks);
  }

  public static NativeGrouping shuffle(int tasks) {
    return new NativeGrouping(Thrift.prepareShuffleGrouping(), List.of(), tasks);
  }

  public static NativeGrouping none(int tasks) {
    return new NativeGrouping(Thrift.prepareNoneGrouping(), List.of(), tasks);
  }

  public static NativeGrouping all(int tasks) {
    return new NativeGrouping(Thrift.prepareAllGrouping(), List.of(), tasks);
  }

  public static NativeGrouping global(int tasks) {
    return new NativeGrouping(Thrift.prepareGlobalGrouping(), List.of(), tasks);
  }

  /** For values that are all part of the key. */
  public static NativeGrouping byFields(List<String> keyFields, int tasks) {
    return new NativeGrouping(Thrift.prepareFieldsGrouping(keyFields), keyFields, tasks);
  }

  public static NativeGrouping custom(
      CustomStreamGrouping grouping, List<String> fields, int tasks) {
    try {
      return new NativeGrouping(Thrift.prepareCustomStreamGrouping(grouping), fields, tasks);
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          "The grouping %s cannot be serialized. Make what it refers to Serializable, or transient and set in prepare."
              .formatted(grouping.getClass().getName()),
          e);
    }
  }

  /** For values that are all part of the key. */
  public static NativeGrouping partialKey(List<String> keyFields, int tasks) {
    return custom(new PartialKeyGrouping(new Fields(keyFields)), keyFields, tasks);
  }

  /** A grouping of Trident's, for values that come from {@link #inBatch}. */
  public static NativeGrouping trident(
      CustomStreamGrouping grouping, List<String> fields, int tasks) {
    return custom(grouping, Stream.concat(Stream.of("$batchId"), fields.stream()).toList(), tasks);
  }

  public static NativeGrouping batchGlobal(int tasks) {
    return trident(new IndexHashGrouping(0), List.of(), tasks);
  }

  /** Returns the values as Trident's groupings see them: behind the id of their batch. */
  public static List<Object> inBatch(long batch, List<Object> values) {
    List<Object> all = new Values(new TransactionAttempt(batch, 0));
    all.addAll(values);
    return all;
  }

  public static int checkTasks(int tasks) {
    if (tasks < 1) {
      throw new IllegalArgumentException(
          "The number of tasks is " + tasks + ". Give it 1 or more.");
    }
    return tasks;
  }

  /** Unlike {@code emitDirect}, a native stream has no silent drop. */
  public static int checkIndex(@Nullable Integer index, int tasks) {
    if (index == null || index < 0 || index >= tasks) {
      throw new IllegalArgumentException(
          "A record names task index %s, but there are %d tasks. Name an index from 0 to %d, or add tasks."
              .formatted(index, tasks, tasks - 1));
    }
    return index;
  }

  public static List<String> checkKey(String... fields) {
    if (fields.length == 0) {
      throw new IllegalArgumentException(
          "The key has no field. Name at least one, or use the global grouping.");
    }
    return List.of(fields);
  }

  public int tasks() {
    return tasks;
  }

  /** Returns the router of one sender, which belongs to one thread. */
  public Function<List<Object>, List<Integer>> bind(int senderIndex, int senders) {
    List<Integer> targets = IntStream.rangeClosed(1, tasks).boxed().toList();
    List<Integer> sources = IntStream.rangeClosed(tasks + 1, tasks + senders).boxed().toList();
    GlobalStreamId stream = new GlobalStreamId(SOURCE, Utils.DEFAULT_STREAM_ID);
    Router router =
        Grouping.of(grouping())
            .bind(
                new Binding(
                    stream,
                    fields,
                    TARGET,
                    targets,
                    context(stream, sources, targets),
                    new Random()));
    return values -> {
      List<Integer> chosen = new ArrayList<>(1);
      router.choose(sources.get(senderIndex), values, chosen);
      chosen.replaceAll(task -> task - 1);
      return chosen;
    };
  }

  private org.apache.storm.generated.Grouping grouping() {
    return Utils.thriftDeserialize(org.apache.storm.generated.Grouping.class, thrift);
  }

  private WorkerTopologyContext context(
      GlobalStreamId stream, List<Integer> sources, List<Integer> targets) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout(SOURCE, new InputSpout(stream.get_streamId(), fields), sources.size());
    builder.setBolt(TARGET, new OutputBolt(Set.of()), tasks).grouping(stream, grouping());
    Map<String, List<Integer>> byComponent = Map.of(SOURCE, sources, TARGET, targets);
    Map<Integer, String> owners = new TreeMap<>();
    byComponent.forEach((component, own) -> own.forEach(task -> owners.put(task, component)));
    return new WorkerTopologyContext(
        builder.createTopology(),
        Utils.readDefaultConfig(),
        owners,
        byComponent,
        Map.of(SOURCE, Map.of(stream.get_streamId(), new Fields(fields))),
        "native",
        null,
        null,
        0,
        List.copyOf(owners.keySet()),
        Map.of(),
        Map.of());
  }
}
