package dev.landfall.cli.internal.verify.trial;

import static java.util.Objects.requireNonNull;

import dev.landfall.cli.internal.program.StormFields;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.storm.generated.DRPCExceptionType;
import org.apache.storm.generated.DRPCExecutionException;
import org.apache.storm.generated.DRPCRequest;
import org.apache.storm.generated.DistributedRPCInvocations;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.ServiceRegistry;

/** The DRPC server to which a trial's bolts return their results. Thread safe. */
public final class RequestResults implements DistributedRPCInvocations.Iface {
  /** The name by which a result can be ignored. */
  public static final String FIELD = "result";

  private static final Fields FIELDS = new Fields("request", FIELD);
  private static final Set<String> ANSWERED = ConcurrentHashMap.newKeySet();

  private final int topology;
  private final TopologyContext spout;
  private final boolean isTrident;

  private RequestResults(int topology, TopologyContext spout, boolean isTrident) {
    this.topology = topology;
    this.spout = spout;
    this.isTrident = isTrident;
  }

  /** Storm would draw a random id, which tuples carry, and by which they are routed. */
  @SuppressWarnings("unchecked") // The type of Storm's field.
  static void register(String id, int topology, TopologyContext spout, boolean isTrident) {
    synchronized (requireNonNull(StormFields.read(ServiceRegistry.class, "_lock", null))) {
      var services =
          (Map<String, Object>) StormFields.read(ServiceRegistry.class, "_services", null);
      requireNonNull(services).put(id, new RequestResults(topology, spout, isTrident));
    }
  }

  /** Requests are numbered from 1. */
  static boolean isAnswered(int number) {
    return ANSWERED.contains(Integer.toString(number));
  }

  /** Trident lists its tuples in the order in which they have arrived, so that does not count. */
  @Override
  public void result(String id, String result) {
    note(
        id,
        isTrident && JSONValue.parse(result) instanceof List<?> tuples
            ? tuples.stream().sorted(Comparator.comparing(String::valueOf)).toList()
            : result);
  }

  @Override
  public void failRequest(String id) {
    note(id, DRPCExceptionType.FAILED_REQUEST);
  }

  @Override
  public void failRequestV2(String id, DRPCExecutionException failure) {
    failRequest(id);
  }

  @Override
  public DRPCRequest fetchRequest(String function) {
    return new DRPCRequest("", "");
  }

  private void note(String id, Object result) {
    if (ANSWERED.add(id)) {
      TrialState state = TrialState.current();
      String from = spout.getThisComponentId();
      TupleText text =
          state.writer(topology).write(from, FIELDS, Arrays.asList(Integer.valueOf(id), result));
      state.delivered(
          new Delivery(
              topology,
              from,
              Delivery.RESULTS,
              "",
              spout.getThisTaskId(),
              spout.getThisTaskId(),
              text));
    }
  }
}
