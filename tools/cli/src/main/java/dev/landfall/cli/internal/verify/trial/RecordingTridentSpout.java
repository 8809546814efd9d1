package dev.landfall.cli.internal.verify.trial;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.trident.operation.TridentCollector;
import org.apache.storm.trident.spout.ITridentSpout;
import org.apache.storm.trident.topology.TransactionAttempt;
import org.apache.storm.utils.Utils;

/** Runs the user's Trident spout, and records whole batches at its emitter. */
public final class RecordingTridentSpout extends TridentSpoutSubstitute {
  private static final long serialVersionUID = 1L;

  /**
   * The user's spout, as bytes. As an object, it would be replaced again while this substitute is
   * serialized.
   */
  private final byte[] original;

  public RecordingTridentSpout(ITridentSpout<?> original, Set<String> stubbedStateIds) {
    super(stubbedStateIds);
    this.original = Utils.javaSerialize(original);
  }

  @Override
  GatedCoordinator coordinator(String stateId, Map<String, Object> conf, TopologyContext context) {
    BatchCoordinator<Object> coordinator = original().getCoordinator(stateId, conf, context);
    return new GatedCoordinator() {
      @Override
      public Object initializeTransaction(long txid, Object previous, Object current) {
        return coordinator.initializeTransaction(txid, previous, current);
      }

      @Override
      boolean hasBatch(long txid) {
        return coordinator.isReady(txid);
      }
    };
  }

  @Override
  IdleEmitter emitter(String stateId, Map<String, Object> conf, TopologyContext context) {
    Recorder recorder = new Recorder(conf, context);
    ITridentSpout.Emitter<Object> emitter = original().getEmitter(stateId, conf, context);
    TrialState.current().started();
    return new IdleEmitter() {
      @Override
      public void emitBatch(TransactionAttempt attempt, Object metadata, TridentCollector out) {
        if (recorder.hasRoom()) {
          emitter.emitBatch(
              attempt, metadata, new RecordingCollector(recorder, attempt.getTransactionId(), out));
        }
        recorder.finishIfFull();
      }
    };
  }

  @SuppressWarnings("unchecked") // Trident itself passes all metadata as Object.
  private ITridentSpout<Object> original() {
    return Utils.javaDeserialize(original, ITridentSpout.class);
  }

  private record RecordingCollector(Recorder recorder, long batch, TridentCollector out)
      implements TridentCollector {
    @Override
    public void emit(List<Object> values) {
      recorder.add("", null, false, batch, values);
    }

    @Override
    public void flush() {}

    @Override
    public void reportError(Throwable error) {
      out.reportError(error);
    }
  }
}
