package dev.landfall.beam;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.fixtures.DelayBolt;
import dev.landfall.fixtures.LogSpout;
import dev.landfall.fixtures.Topologies;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.beam.runners.direct.DirectRunner;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.runners.flink.FlinkRunner;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.PipelineRunner;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.values.PCollectionRowTuple;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is refused while a pipeline is built, since it would stall or lose tuples. */
class RunnersTest {
  private final PipelineOptions options = PipelineOptionsFactory.create();

  /** Stands for any other runner. Its name ends as the Flink runner's does. */
  public static final class PortableFlinkRunner extends PipelineRunner<PipelineResult> {
    public static PortableFlinkRunner fromOptions(PipelineOptions options) {
      return new PortableFlinkRunner();
    }

    @Override
    public PipelineResult run(Pipeline pipeline) {
      throw new AssertionError("The pipeline was not refused");
    }
  }

  @Test
  void eachEntryPointRefusesAnotherRunner() {
    options.setRunner(PortableFlinkRunner.class);
    List<ThrowingCallable> uses =
        List.of(
            this::submit,
            this::addStreamingTopology,
            () ->
                Pipeline.create(options)
                    .apply(ReadSpout.of("log", new LogSpout(), 1).withOutput(Pipelines.NUMBER)),
            () ->
                Pipelines.numbers(Pipeline.create(options), 1, 3)
                    .apply(StormGroupings.shuffle(1))
                    .apply(RunBolt.of("delay", new DelayBolt(false), 1)),
            () ->
                PCollectionRowTuple.of("numbers", Pipelines.numbers(Pipeline.create(options), 1, 3))
                    .apply(RunTopology.of("bounded", Map.of(), Topologies.delaying())));

    assertThat(uses)
        .allSatisfy(
            use ->
                assertThatThrownBy(use)
                    .hasStackTraceContaining("On PortableFlinkRunner a Storm task"));
  }

  @Test
  void aRunnerThatIsChosenAfterwardsIsRefusedToo() {
    options.setRunner(DirectRunner.class);
    Pipeline pipeline = Pipeline.create(options);
    pipeline.apply(ReadSpout.of("log", new LogSpout(), 1).withOutput(Pipelines.NUMBER));
    options.setRunner(PortableFlinkRunner.class);

    assertThatThrownBy(pipeline::run).hasMessageContaining("On PortableFlinkRunner a Storm task");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTopologyRefusesUnalignedCheckpoints(boolean isInFlinksFile, @TempDir Path folder)
      throws IOException {
    FlinkPipelineOptions flink =
        onFlink(folder, "execution.checkpointing.unaligned.enabled: " + isInFlinksFile);
    flink.setCheckpointingInterval(100L);
    flink.setUnalignedCheckpointEnabled(!isInFlinksFile);

    assertThatThrownBy(this::submit).hasStackTraceContaining("from an unaligned checkpoint");
    assertThatThrownBy(this::addStreamingTopology)
        .hasMessageContaining("from an unaligned checkpoint");
  }

  @Test
  void unalignedCheckpointsThatAreChosenAfterwardsAreRefusedToo(@TempDir Path folder)
      throws IOException {
    FlinkPipelineOptions flink =
        onFlink(folder, "execution.checkpointing.unaligned.enabled: false");
    flink.setCheckpointingInterval(100L);
    Pipeline pipeline = Pipeline.create(options);
    PCollectionRowTuple.empty(pipeline)
        .apply(RunTopology.of("whole", Map.of(), Topologies.withSpout(0)));
    flink.setUnalignedCheckpointEnabled(true);
    assertThatThrownBy(pipeline::run).hasMessageContaining("from an unaligned checkpoint");
  }

  @ParameterizedTest
  @ValueSource(strings = {"scheduler-mode: reactive", "job.autoscaler.enabled: true"})
  void aSubmitToAClusterRefusesSettingsThatRescale(String yaml, @TempDir Path folder)
      throws IOException {
    onFlink(folder, yaml).setFlinkMaster("127.0.0.1:1");

    assertThatThrownBy(this::submit).hasStackTraceContaining("change a job's parallelism");
  }

  private FlinkPipelineOptions onFlink(Path folder, String yaml) throws IOException {
    Files.writeString(folder.resolve("config.yaml"), yaml);
    FlinkPipelineOptions flink = options.as(FlinkPipelineOptions.class);
    flink.setRunner(FlinkRunner.class);
    flink.setFlinkConfDir(folder.toString());
    return flink;
  }

  private void submit() throws Exception {
    BeamTopologies.submit(options, "whole", Map.of(), Topologies.withSpout(0)).close();
  }

  private void addStreamingTopology() {
    PCollectionRowTuple.empty(Pipeline.create(options))
        .apply(RunTopology.of("whole", Map.of(), Topologies.withSpout(0)));
  }
}
