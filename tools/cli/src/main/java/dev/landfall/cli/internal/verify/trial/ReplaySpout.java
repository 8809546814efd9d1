package dev.landfall.cli.internal.verify.trial;

import static java.util.Objects.requireNonNull;

import dev.landfall.cli.internal.verify.recording.Emission;
import java.util.List;
import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;

/** Emits each recorded tuple once, and notes whether it is acked or failed. */
public final class ReplaySpout extends BaseRichSpout {
  private static final long serialVersionUID = 1L;

  private transient @Nullable ReplayInput input;
  private transient @Nullable TopologyContext context;
  private transient @Nullable SpoutOutputCollector out;
  private transient int topology;
  private transient int next;

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext given, SpoutOutputCollector collector) {
    input = new ReplayInput(conf, given);
    context = given;
    out = collector;
    topology = TrialState.topologyOf(conf);
    TrialState.current().started();
  }

  @Override
  public void nextTuple() {
    List<Emission> emissions = requireNonNull(input).emissions();
    // All start together, so that the order in which workers come up decides nothing.
    if (next > emissions.size() || !TrialState.current().haveAllStarted()) {
      return;
    }
    if (next == emissions.size()) {
      TrialState.current().finished();
    } else {
      emit(emissions.get(next), next);
    }
    next++;
  }

  @Override
  public void ack(Object id) {
    note("ack", (Integer) id);
  }

  @Override
  public void fail(Object id) {
    note("fail", (Integer) id);
  }

  /** The topology keeps the original's streams. */
  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}

  private void emit(Emission emission, int index) {
    Values values = requireNonNull(input).valuesOf(emission);
    Integer id = emission.isTracked() ? index : null;
    TrialState.current().addPending(id == null ? 0 : 1);
    if (emission.directTo().isEmpty()) {
      requireNonNull(out).emit(emission.stream(), values, id);
      return;
    }
    List<Integer> tasks = requireNonNull(context).getComponentTasks(emission.directTo());
    if (tasks.isEmpty()) {
      throw new IllegalStateException(
          "The recording has a tuple for \"%s\", which the topology lacks. Record again."
              .formatted(emission.directTo()));
    }
    requireNonNull(out)
        .emitDirect(
            tasks.get(emission.directIndex() % tasks.size()), emission.stream(), values, id);
  }

  private void note(String outcome, int index) {
    Values values = requireNonNull(input).valuesOf(input.emissions().get(index));
    int task = requireNonNull(context).getThisTaskId();
    String text = "%s of tuple %d %s".formatted(outcome, index + 1, ValueText.of(values));
    TrialState.current()
        .delivered(
            new Delivery(
                topology,
                context.getThisComponentId(),
                Delivery.OUTCOMES,
                "",
                task,
                task,
                new TupleText(text)));
    TrialState.current().addPending(-1);
  }
}
