package dev.landfall.cli.internal.verify.trial;

import dev.landfall.cli.internal.verify.recording.Emission;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.trident.operation.TridentCollector;
import org.apache.storm.trident.topology.TransactionAttempt;

/** Emits the recorded batches under their own transaction ids, again if Trident asks again. */
public final class ReplayTridentSpout extends TridentSpoutSubstitute {
  private static final long serialVersionUID = 1L;

  private final long lastBatch;

  public ReplayTridentSpout(long lastBatch, Set<String> stubbedStateIds) {
    super(stubbedStateIds);
    this.lastBatch = lastBatch;
  }

  @Override
  GatedCoordinator coordinator(String stateId, Map<String, Object> conf, TopologyContext context) {
    return new GatedCoordinator() {
      @Override
      boolean hasBatch(long txid) {
        return txid <= lastBatch;
      }
    };
  }

  @Override
  IdleEmitter emitter(String stateId, Map<String, Object> conf, TopologyContext context) {
    ReplayInput input = new ReplayInput(conf, context);
    Map<Long, List<Emission>> batches =
        input.emissions().stream().collect(Collectors.groupingBy(Emission::batch));
    TrialState.current().started();
    if (lastBatch == 0) {
      TrialState.current().finished();
    }
    return new IdleEmitter() {
      @Override
      public void emitBatch(TransactionAttempt attempt, Object metadata, TridentCollector out) {
        batches
            .getOrDefault(attempt.getTransactionId(), List.of())
            .forEach(each -> out.emit(input.valuesOf(each)));
      }

      @Override
      public void success(TransactionAttempt attempt) {
        if (attempt.getTransactionId() == lastBatch) {
          TrialState.current().finished();
        }
      }
    };
  }
}
