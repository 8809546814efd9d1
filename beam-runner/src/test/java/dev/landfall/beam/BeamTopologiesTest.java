package dev.landfall.beam;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.landfall.RunningTopology;
import dev.landfall.TopologyFailedException;
import dev.landfall.beam.internal.job.BeamJob;
import dev.landfall.beam.internal.pipeline.ExecutorTransforms;
import dev.landfall.beam.internal.pipeline.PipelineTranslator;
import dev.landfall.beam.internal.pipeline.TaskKey;
import dev.landfall.beam.internal.pipeline.TaskPlacement;
import dev.landfall.beam.internal.runtime.BeamRuntime;
import dev.landfall.beam.internal.runtime.Deployment;
import dev.landfall.beam.internal.runtime.SequencedBatch;
import dev.landfall.beam.internal.socket.SocketSettings;
import dev.landfall.internal.launch.LaunchedTopology;
import dev.landfall.internal.plan.Edge;
import dev.landfall.internal.plan.Locality;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.runtime.RuntimeRegistry;
import dev.landfall.internal.transport.BatchRecord;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.beam.runners.direct.DirectOptions;
import org.apache.beam.runners.direct.DirectRunner;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.runners.flink.FlinkRunner;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.storm.Config;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class BeamTopologiesTest {
  private static final Map<String, Set<Integer>> KEYS = new ConcurrentHashMap<>();
  private static final AtomicInteger ELEMENTS = new AtomicInteger();
  private static final AtomicInteger THROWN = new AtomicInteger();

  private final PipelineOptions options = PipelineOptionsFactory.create();
  private final TopologyBuilder builder = new TopologyBuilder();

  @BeforeEach
  void useTheDirectRunnerWithItsChecks() {
    Recorder.reset();
    options.setRunner(DirectRunner.class);
    options.as(DirectOptions.class).setEnforceImmutability(true);
    options.as(DirectOptions.class).setEnforceEncodability(true);
  }

  @Test
  void eachEdgeIsNamedForItsGroupingAndKeyedByTheReceivingTask() throws Exception {
    builder.setSpout("spout", new Recorder.Numbers(30));
    // The acker is task 1, and the bolts follow with three tasks each.
    builder.setBolt("a", new Recorder.Keep(), 2).setNumTasks(3).allGrouping("spout");
    builder.setBolt("f", new Recorder.Keep(), 3).fieldsGrouping("spout", new Fields("key"));
    builder.setBolt("g", new Recorder.Keep(), 3).globalGrouping("spout");
    builder.setBolt("s", new Recorder.Keep(), 3).shuffleGrouping("spout");

    try (LaunchedTopology launch =
        launch(
            Map.of(),
            edges ->
                edges
                    .values()
                    .forEach(
                        edge ->
                            edge.apply(
                                "keys of " + edge.getName(),
                                ParDo.of(new NoteKey(edge.getName())))))) {
      awaitAcks(launch, 30);
    }

    int byFields = 5 + Math.floorMod(Arrays.deepHashCode(new Object[] {"same"}), 3);
    assertThat(KEYS)
        .isEqualTo(
            Map.of(
                "all (spout to a)", Set.of(2, 3, 4),
                "fields (spout to f)", Set.of(byFields),
                "global (spout to g)", Set.of(8),
                "shuffle (spout to s)", Set.of(11, 12, 13)));
  }

  @Test
  void theDirectRunnerKeepsOrderAndOneInstancePerTask() throws Exception {
    options.as(DirectOptions.class).setTargetParallelism(8);
    chain(50_000);

    try (RunningTopology topology =
        BeamTopologies.submit(options, "ordered", Map.of(), builder.createTopology())) {
      awaitAcks(topology, 50_000);
    }

    assertEachNumberCameOnceAndInOrder(50_000);
  }

  @Test
  void handlesOrderAndInstancesSurviveRetriedBundles() throws Exception {
    options.setRunner(FlinkRunner.class);
    FlinkPipelineOptions flink = options.as(FlinkPipelineOptions.class);
    flink.setCheckpointingInterval(100L);
    flink.setNumberOfExecutionRetries(5);
    flink.setExecutionRetryDelay(10L);
    chain(20_000);

    try (LaunchedTopology launch =
        launch(
            Map.of(
                Config.TOPOLOGY_MAX_SPOUT_PENDING,
                100,
                Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS,
                false),
            edges ->
                edges
                    .values()
                    .forEach(
                        edge ->
                            edge.apply(
                                "fault in " + edge.getName(), ParDo.of(new ThrowThrice()))))) {
      awaitAcks(launch, 20_000);
    }

    assertThat(THROWN).hasValue(3);
    assertEachNumberCameOnceAndInOrder(20_000);
  }

  @Test
  void aBatchThatIsStillHeldBackFailsTheRun() throws Exception {
    chain(1);
    LaunchedTopology launch = launch(Map.of(), edges -> {});
    awaitAcks(launch, 1);
    BeamRuntime runtime =
        RuntimeRegistry.borrow(PackedPlan.byRunId(launch.plan()), 0)
            .engineState()
            .get(BeamRuntime.class, () -> null);
    int spout = launch.plan().component("spout").executors().get(0).id();

    // Batch 0 has come, so this is what losing batch 1 looks like.
    runtime
        .adapterOf(2)
        .receive(new SequencedBatch(2, new BatchRecord(0, spout, 2, 0, new byte[0])), 2, () -> {});

    assertThatThrownBy(launch::close)
        .isInstanceOf(TopologyFailedException.class)
        .cause()
        .hasMessageContaining("lost batch 1 from \"spout\" to task 2");
  }

  @Test
  void keysThatWereMadeForAnotherParallelismFailBeforeATaskStarts(@TempDir Path folder)
      throws Exception {
    chain(1);
    Plan plan = Plan.of(Submission.of("rescaled", Map.of(), builder.createTopology()));
    Pipeline onTwoSubtasks = Pipelines.on("FlinkRunner", folder, "--streaming");
    PipelineTranslator.translate(
        plan,
        onTwoSubtasks,
        new ExecutorTransforms(
            plan,
            new Deployment(
                new PackedPlan(plan, new RunMode.Embedded(Locality.ONE_JVM)),
                SocketSettings.of(plan, true),
                false,
                3),
            new TaskPlacement(true, 3, (executor, task) -> new TaskKey(task, 0)),
            onTwoSubtasks,
            null));

    assertThatThrownBy(onTwoSubtasks::run)
        .hasStackTraceContaining("with 2 subtasks, but the topology was planned for 3");
    assertThat(Recorder.PREPARED).isEmpty();
  }

  @Test
  void withoutALaunchARepeatedNumberIsNeverDroppedInSilence() throws Exception {
    chain(1);
    Plan plan = Plan.of(Submission.of("twice", Map.of(), builder.createTopology()));
    int spout = plan.component("spout").executors().get(0).id();
    var batch = new SequencedBatch(1, new BatchRecord(0, spout, 2, 0, new byte[0]));
    try (BeamRuntime runtime =
        new Deployment(
                new PackedPlan(plan, new RunMode.Embedded(Locality.ONE_JVM)),
                SocketSettings.of(plan, true),
                false,
                0)
            .acquire()) {
      runtime.adapterOf(2).receive(batch, 2, () -> {});

      assertThatThrownBy(() -> runtime.adapterOf(2).receive(batch, 2, () -> {}))
          .hasMessageContaining("two copies of one executor");
    }
  }

  /** Task 5 sends to 2, and that to both 3 and 4. */
  private void chain(int numbers) {
    builder.setSpout("spout", new Recorder.Numbers(numbers));
    builder.setBolt("first", new Recorder.Keep()).shuffleGrouping("spout");
    builder.setBolt("second", new Recorder.Keep(), 2).allGrouping("first");
  }

  private static void assertEachNumberCameOnceAndInOrder(int count) {
    List<Integer> numbers = IntStream.range(0, count).boxed().toList();
    assertThat(Recorder.PREPARED).containsExactlyInAnyOrder(2, 3, 4, 5);
    assertThat(Recorder.RECEIVED).isEqualTo(Map.of(2, numbers, 3, numbers, 4, numbers));
  }

  private LaunchedTopology launch(
      Map<String, Object> conf,
      Consumer<Map<Edge, PCollection<KV<TaskKey, SequencedBatch>>>> observer)
      throws Exception {
    Plan plan = Plan.of(Submission.of("test", conf, builder.createTopology()));
    return new LaunchedTopology(plan, new RunMode.Local())
        .start(() -> BeamJob.start(plan, options, observer));
  }

  private static void awaitAcks(RunningTopology topology, int count) {
    await()
        .atMost(Duration.ofSeconds(90))
        .until(() -> Recorder.ACKS.get() == count || topology.termination().isDone());
  }

  private static final class NoteKey extends DoFn<KV<TaskKey, SequencedBatch>, Integer> {
    private final String transform;

    NoteKey(String collection) {
      transform = collection.substring(0, collection.indexOf('/'));
    }

    @ProcessElement
    public void note(@Element KV<TaskKey, SequencedBatch> element) {
      KEYS.computeIfAbsent(transform, unused -> ConcurrentHashMap.newKeySet())
          .add(element.getKey().task());
    }
  }

  private static final class ThrowThrice extends DoFn<KV<TaskKey, SequencedBatch>, Integer> {
    @ProcessElement
    public void fail() {
      if (Set.of(50, 200, 350).contains(ELEMENTS.incrementAndGet())) {
        throw new IllegalStateException("Fault " + THROWN.incrementAndGet());
      }
    }
  }
}
