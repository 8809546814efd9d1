package dev.landfall.internal.routing;

import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.task.WorkerTopologyContext;

/**
 * What a {@link Grouping} needs to know to route for one sending executor.
 *
 * @param fields the fields of the sender's stream
 * @param targets the subscriber's tasks, ascending and not empty
 * @param context the sender's worker, over the system topology
 */
public record Binding(
    GlobalStreamId stream,
    List<String> fields,
    String subscriber,
    List<Integer> targets,
    WorkerTopologyContext context,
    Random random,
    LongSupplier nanos) {
  /** For a sender that runs in real time. */
  public Binding(
      GlobalStreamId stream,
      List<String> fields,
      String subscriber,
      List<Integer> targets,
      WorkerTopologyContext context,
      Random random) {
    this(stream, fields, subscriber, targets, context, random, System::nanoTime);
  }

  /** The start of an error message about this subscription. */
  String describe() {
    return describe(subscriber, stream);
  }

  static String describe(String subscriber, GlobalStreamId stream) {
    return "Bolt \"%s\" groups stream \"%s\" of \"%s\""
        .formatted(subscriber, stream.get_streamId(), stream.get_componentId());
  }
}
