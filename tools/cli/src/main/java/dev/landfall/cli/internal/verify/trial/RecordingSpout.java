package dev.landfall.cli.internal.verify.trial;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.apache.storm.Thrift;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.spout.ISpout;
import org.apache.storm.spout.ISpoutOutputCollector;
import org.apache.storm.spout.ShellSpout;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Runs the user's spout and records its tuples. The spout gets no ack, fail, deactivate or close,
 * so it has no cause to commit.
 */
public final class RecordingSpout extends BaseRichSpout {
  private static final long serialVersionUID = 1L;

  /** The user's spout in Thrift's form, since Java cannot serialize a ComponentObject. */
  private final byte[] original;

  private transient @Nullable ISpout spout;
  private transient @Nullable Recorder recorder;

  public RecordingSpout(ComponentObject original) {
    this.original = Utils.thriftSerialize(original);
  }

  @Override
  public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
    recorder = new Recorder(conf, context);
    spout = instantiate(Utils.thriftDeserialize(ComponentObject.class, original));
    spout.open(conf, context, new SpoutOutputCollector(new RecordingCollector(recorder, out)));
  }

  @Override
  public void activate() {
    requireNonNull(spout).activate();
    TrialState.current().started();
  }

  @Override
  public void nextTuple() {
    if (!requireNonNull(recorder).finishIfFull()) {
      requireNonNull(spout).nextTuple();
    }
  }

  /** The topology keeps the original's streams. */
  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}

  private static ISpout instantiate(ComponentObject original) {
    return switch (original.getSetField()) {
      case SERIALIZED_JAVA -> Utils.javaDeserialize(original.get_serialized_java(), ISpout.class);
      case JAVA_OBJECT -> (ISpout) Thrift.instantiateJavaObject(original.get_java_object());
      case SHELL -> new ShellSpout(original.get_shell());
    };
  }

  private record RecordingCollector(Recorder recorder, SpoutOutputCollector out)
      implements ISpoutOutputCollector {
    /** Emits the tuple without its message id, only so that the spout gets real task ids back. */
    @Override
    public List<Integer> emit(String stream, List<Object> values, @Nullable Object id) {
      if (recorder.hasRoom()) {
        recorder.add(stream, null, id != null, 0, values);
      }
      return out.emit(stream, values);
    }

    @Override
    public void emitDirect(int task, String stream, List<Object> values, @Nullable Object id) {
      if (recorder.hasRoom()) {
        recorder.add(stream, task, id != null, 0, values);
      }
    }

    @Override
    public long getPendingCount() {
      return 0;
    }

    @Override
    public void flush() {}

    @Override
    public void reportError(Throwable error) {
      out.reportError(error);
    }
  }
}
