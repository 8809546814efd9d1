package dev.landfall.cli.internal.verify.trial;

import java.util.Map;
import java.util.Set;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.trident.operation.TridentCollector;
import org.apache.storm.trident.spout.ICommitterTridentSpout;
import org.apache.storm.trident.spout.ITridentSpout;
import org.apache.storm.trident.topology.TransactionAttempt;
import org.apache.storm.tuple.Fields;
import org.jspecify.annotations.Nullable;

/**
 * A substitute for a Trident spout, in a topology that is already wired. It passes on no success,
 * commit or close.
 */
abstract class TridentSpoutSubstitute implements ITridentSpout<Object> {
  private static final long serialVersionUID = 1L;

  private final Set<String> stubbedStateIds;

  TridentSpoutSubstitute(Set<String> stubbedStateIds) {
    this.stubbedStateIds = Set.copyOf(stubbedStateIds);
  }

  abstract GatedCoordinator coordinator(
      String stateId, Map<String, Object> conf, TopologyContext context);

  abstract IdleEmitter emitter(String stateId, Map<String, Object> conf, TopologyContext context);

  @Override
  public final BatchCoordinator<Object> getCoordinator(
      String stateId, Map<String, Object> conf, TopologyContext context) {
    return stubbedStateIds.contains(stateId)
        ? new IdleCoordinator()
        : coordinator(stateId, conf, context);
  }

  @Override
  @SuppressWarnings("unchecked") // Storm's committing emitter is a raw type.
  public final Emitter<Object> getEmitter(
      String stateId, Map<String, Object> conf, TopologyContext context) {
    return stubbedStateIds.contains(stateId) ? new IdleEmitter() : emitter(stateId, conf, context);
  }

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return Map.of();
  }

  @Override
  public Fields getOutputFields() {
    return new Fields();
  }

  /** Has no batch ready. */
  static class IdleCoordinator implements BatchCoordinator<Object> {
    @Override
    public @Nullable Object initializeTransaction(long txid, Object previous, Object current) {
      return null;
    }

    @Override
    public boolean isReady(long txid) {
      return false;
    }

    @Override
    public void success(long txid) {}

    @Override
    public void close() {}
  }

  /** Holds its batches back until the whole trial has started. */
  abstract static class GatedCoordinator extends IdleCoordinator {
    private boolean wasAsked;

    abstract boolean hasBatch(long txid);

    /**
     * Only Trident's master coordinator calls this, once it is active, so the first call counts as
     * its start.
     */
    @Override
    public final boolean isReady(long txid) {
      if (!wasAsked) {
        wasAsked = true;
        TrialState.current().started();
      }
      return TrialState.current().haveAllStarted() && hasBatch(txid);
    }
  }

  /** Emits nothing. */
  static class IdleEmitter implements ICommitterTridentSpout.Emitter {
    @Override
    public void emitBatch(TransactionAttempt attempt, Object metadata, TridentCollector out) {}

    @Override
    public void commit(TransactionAttempt attempt) {}

    @Override
    public void success(TransactionAttempt attempt) {}

    @Override
    public void close() {}
  }
}
