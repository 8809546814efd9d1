package dev.landfall.cli.internal.verify.trial;

import static java.util.Objects.requireNonNull;

import dev.landfall.cli.internal.program.StormFields;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.storm.drpc.DRPCSpout;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.trident.spout.RichSpoutBatchTriggerer;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.ServiceRegistry;
import org.jspecify.annotations.Nullable;

/**
 * Takes a DRPC spout's place, and emits the user's requests. They go one at a time, after all other
 * input has been processed, so that each run answers them from the same state.
 */
public final class RequestSpout extends DRPCSpout {
  private static final long serialVersionUID = 1L;

  /** A request that is never answered holds up the next for this long. */
  private static final Duration REST = Duration.ofSeconds(1);

  private final @Nullable RichSpoutBatchTriggerer triggerer;
  private transient @Nullable SpoutOutputCollector out;
  private transient TrialState.@Nullable Progress seen;
  private transient long seenSince;
  private transient int topology;
  private transient @Nullable TopologyContext context;

  /** {@code triggerer} is Trident's spout around this one, if there is one. */
  public RequestSpout(DRPCSpout original, @Nullable RichSpoutBatchTriggerer triggerer) {
    super(original.get_function());
    this.triggerer = triggerer;
  }

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext given, SpoutOutputCollector collector) {
    out = collector;
    context = given;
    topology = TrialState.topologyOf(conf);
    if (TrialState.current().trial.requests().stream().anyMatch(this::isOwn)) {
      RequestResults.register(serviceId(), topology, given, triggerer != null);
      TrialState.current().started();
    }
  }

  @Override
  public void nextTuple() {
    TrialState state = TrialState.current();
    TrialState.Progress now = state.progress();
    if (!now.equals(seen)) {
      seen = now;
      seenSince = System.nanoTime();
    }
    int next = now.finishes() - state.trial.spoutTasks();
    List<Trial.Request> requests = state.trial.requests();
    if (next >= 0
        && next < requests.size()
        && isOwn(requests.get(next))
        && state.haveAllStarted()
        && now.backlogs().isEmpty()
        && (RequestResults.isAnswered(next) || System.nanoTime() - seenSince > REST.toNanos())) {
      emit(next + 1, requests.get(next).args());
      state.finished();
    }
  }

  @Override
  public void fail(Object number) {
    ((RequestResults) ServiceRegistry.getService(serviceId())).failRequest(number.toString());
  }

  private void emit(int number, String args) {
    if (triggerer != null) {
      // It draws each batch's id, which every tuple then carries.
      StormFields.write(RichSpoutBatchTriggerer.class, "rand", triggerer, new Random(number));
    }
    Map<String, Object> returnInfo =
        Map.of("id", Integer.toString(number), "host", serviceId(), "port", 0);
    requireNonNull(out)
        .emit(new Values(args, JSONValue.toJSONString(new TreeMap<>(returnInfo))), number);
  }

  private boolean isOwn(Trial.Request request) {
    return request.topology() == topology
        && request.spout().equals(requireNonNull(context).getThisComponentId())
        && context.getThisTaskIndex() == 0;
  }

  private String serviceId() {
    return "verify-" + topology + "-" + requireNonNull(context).getThisComponentId();
  }
}
