package dev.landfall.internal.embedding;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.embedding.NativeInput.Input;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.ObjectReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Emits the engine's records, and replays those that fail until it has to give up. */
final class InputSpout extends BaseRichSpout {
  /** In the component's conf, this key tells a translator that this is an input spout. */
  static final String MARK = "landfall.inlet";

  /**
   * A stream without tuples. Its edge makes a checkpoint's barrier reach each output bolt after
   * this input spout.
   */
  static final String CONTROL_STREAM = "landfall-tie";

  static final int DEFAULT_REPLAYS = 3;

  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(InputSpout.class);
  private static final Duration BACKOFF = Duration.ofMillis(100);

  private record Replay(long dueNanos, Input input) {}

  private final String stream;
  private final Fields fields;
  private final Deque<Replay> replays = new ArrayDeque<>();
  private String id = "";
  private int maxReplays;
  private transient @Nullable NativeInput nativeInput;
  private transient @Nullable SpoutOutputCollector collector;

  InputSpout(String stream, List<String> fields) {
    this.stream = stream;
    this.fields = new Fields(fields);
  }

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
    this.collector = collector;
    id = context.getThisComponentId();
    nativeInput = NativeBridge.of(context).input();
    maxReplays = ObjectReader.getInt(conf.get(NativeInput.REPLAYS), DEFAULT_REPLAYS);
  }

  @Override
  public void nextTuple() {
    boolean isReplayDue =
        !replays.isEmpty() && System.nanoTime() - replays.getFirst().dueNanos() >= 0;
    Input next =
        isReplayDue ? replays.removeFirst().input() : requireNonNull(nativeInput).queue(id).poll();
    if (next != null) {
      requireNonNull(collector).emit(stream, next.values(), next);
      requireNonNull(nativeInput).sent();
    }
  }

  @Override
  public void ack(Object input) {
    requireNonNull(nativeInput).acked((Input) input);
  }

  @Override
  public void fail(Object messageId) {
    Input input = (Input) messageId;
    int failures = input.failures() + 1;
    if (failures > maxReplays) {
      throw new IllegalStateException(
          "A bolt failed input %.200s of \"%s\", or let it time out, and it has had its %d replays. Remove the cause, or raise %s. Against timeouts in a queue, set topology.max.spout.pending."
              .formatted(input.values(), id, maxReplays, NativeInput.REPLAYS));
    }
    LOG.warn(
        "An input of \"{}\" has failed or timed out; replay {} of {} follows",
        id,
        failures,
        maxReplays);
    requireNonNull(nativeInput).willReplay();
    replays.add(
        new Replay(
            System.nanoTime() + Math.min(failures, 10) * BACKOFF.toNanos(),
            new Input(input.number(), input.values(), failures)));
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declareStream(stream, fields);
    declarer.declareStream(CONTROL_STREAM, new Fields());
  }

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return Map.of(MARK, true);
  }
}
