package dev.landfall.beam;

import static dev.landfall.beam.Pipelines.NUMBER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.fixtures.DelayBolt;
import dev.landfall.fixtures.LogSpout;
import dev.landfall.fixtures.Topologies;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.DelegateCoder;
import org.apache.beam.sdk.coders.SetCoder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.state.StateSpec;
import org.apache.beam.sdk.state.StateSpecs;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.WithKeys;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollectionRowTuple;
import org.apache.beam.sdk.values.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A failure after a checkpoint of the Flink runner loses nothing, into and out of each kind of
 * embedded component.
 */
@Timeout(120)
class DeliveryTest {
  private static final AtomicBoolean HAS_FAILED = new AtomicBoolean();
  private static final AtomicInteger FAILED_CHECKPOINTS = new AtomicInteger();
  private static final AtomicInteger SINCE_CHECKPOINT = new AtomicInteger();

  /** What the sink's state holds now. */
  private static volatile Set<Long> kept;

  private Pipeline pipeline;

  @BeforeEach
  void restartOnce(@TempDir Path folder) throws IOException {
    pipeline =
        Pipelines.on(
            "FlinkRunner",
            folder,
            "--streaming",
            "--checkpointingInterval=300",
            "--numberOfExecutionRetries=1",
            "--executionRetryDelay=10");
    kept = Set.of();
    HAS_FAILED.set(false);
    SINCE_CHECKPOINT.set(Integer.MIN_VALUE);
    LogSpout.reset();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void fromASpout(boolean isUnaligned) throws Exception {
    pipeline.getOptions().as(FlinkPipelineOptions.class).setUnalignedCheckpointEnabled(isUnaligned);
    assertNothingIsLost(
        pipeline.apply(ReadSpout.of("log", new LogSpout(), 2).withOutput(NUMBER)), true);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void throughABoltThatHoldsItsInputAndDoesNotAnchor(boolean isUnaligned) throws Exception {
    pipeline.getOptions().as(FlinkPipelineOptions.class).setUnalignedCheckpointEnabled(isUnaligned);
    assertNothingIsLost(
        Pipelines.endlessNumbers(pipeline)
            .apply(StormGroupings.shuffle(2))
            .apply(RunBolt.of("delay", new DelayBolt(false), 2).withOutput(NUMBER)),
        false);
  }

  @Test
  void intoATopologyAndOutAgain() throws Exception {
    assertNothingIsLost(
        PCollectionRowTuple.of("numbers", Pipelines.endlessNumbers(pipeline))
            .apply(
                RunTopology.of("whole", Map.of(), Topologies.delaying())
                    .withOutput("last", NUMBER)),
        false);
  }

  @Test
  void fromATopologysSpout() throws Exception {
    assertNothingIsLost(
        PCollectionRowTuple.empty(pipeline)
            .apply(
                RunTopology.of("whole", Map.of(), Topologies.withSpout(0))
                    .withOutput("last", NUMBER)),
        true);
  }

  @Test
  void aLaterCheckpointAcksWhatAFailedOneHeld() throws Exception {
    FlinkPipelineOptions options = pipeline.getOptions().as(FlinkPipelineOptions.class);
    options.setTolerableCheckpointFailureNumber(2);
    options.setNumberOfExecutionRetries(0);
    pipeline
        .apply(ReadSpout.of("log", new LogSpout(), 1).withOutput(NUMBER))
        .getSinglePCollection()
        .apply(WithKeys.of(0))
        .apply(ParDo.of(new CheckpointBreaker()));

    try (AutoCloseable running = Pipelines.start(pipeline)) {
      await().untilAsserted(() -> assertThat(LogSpout.ACKED).hasSize(LogSpout.COUNT));
      assertThat(FAILED_CHECKPOINTS).hasValueGreaterThanOrEqualTo(2);
    }
    await().until(() -> LogSpout.OPEN.get() == 0);
  }

  private void assertNothingIsLost(PCollectionRowTuple output, boolean isFromSpout)
      throws Exception {
    output.getSinglePCollection().apply(WithKeys.of(0)).apply(ParDo.of(new Keeper()));

    try (AutoCloseable running = Pipelines.start(pipeline)) {
      await()
          .atMost(Duration.ofSeconds(60))
          .untilAsserted(
              () -> {
                assertThat(HAS_FAILED).isTrue();
                assertThat(kept).containsAll(LongStream.range(0, LogSpout.COUNT).boxed().toList());
                assertThat(LogSpout.ACKED).hasSize(isFromSpout ? LogSpout.COUNT : 0);
              });
    }
    await().until(() -> LogSpout.OPEN.get() == 0);
  }

  /**
   * Keeps numbers in its state, and throws once: some elements after a checkpoint that holds some.
   */
  private static final class Keeper extends DoFn<KV<Integer, Row>, Integer> {
    @StateId("numbers")
    @SuppressWarnings("unused")
    private final StateSpec<ValueState<Set<Long>>> spec =
        StateSpecs.value(SetCoder.of(VarLongCoder.of()));

    @ProcessElement
    public void keep(
        @Element KV<Integer, Row> element,
        @StateId("numbers") ValueState<Set<Long>> state,
        BundleFinalizer finalizer) {
      if (SINCE_CHECKPOINT.incrementAndGet() > 10 && !HAS_FAILED.getAndSet(true)) {
        throw new IllegalStateException("The injected failure");
      }
      Set<Long> numbers = new HashSet<>(Objects.requireNonNullElse(state.read(), Set.of()));
      numbers.add(element.getValue().getInt64("n"));
      state.write(numbers);
      kept = numbers;
      finalizer.afterBundleCommit(BoundedWindow.TIMESTAMP_MAX_VALUE, () -> SINCE_CHECKPOINT.set(0));
    }
  }

  /** Has a state that the first two checkpoints after its first element cannot write. */
  private static final class CheckpointBreaker extends DoFn<KV<Integer, Row>, Integer> {
    @StateId("any")
    @SuppressWarnings("unused")
    private final StateSpec<ValueState<Long>> spec =
        StateSpecs.value(DelegateCoder.of(VarLongCoder.of(), CheckpointBreaker::encode, n -> n));

    @ProcessElement
    public void write(@StateId("any") ValueState<Long> state) {
      state.write(1L);
    }

    private static Long encode(Long value) throws IOException {
      if (Thread.currentThread().getName().startsWith("AsyncOperations")
          && FAILED_CHECKPOINTS.incrementAndGet() <= 2) {
        throw new IOException("The injected failure");
      }
      return value;
    }
  }
}
