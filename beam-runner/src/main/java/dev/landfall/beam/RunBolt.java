package dev.landfall.beam;

import dev.landfall.beam.internal.job.Runners;
import dev.landfall.beam.internal.seam.Loner;
import dev.landfall.beam.internal.seam.Seams;
import dev.landfall.internal.seam.Embedding;
import dev.landfall.internal.seam.Loners;
import java.util.Map;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionRowTuple;
import org.apache.beam.sdk.values.Row;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.topology.IComponent;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Runs a Storm bolt on Rows that one of {@link StormGroupings} has keyed by task index, in the
 * global window. The bolt gets its ticks, and may emit and ack from threads of its own. The result
 * has the Rows of each chosen stream under the stream's id, stamped with the processing time.
 *
 * <p>Input that the bolt has not acked is kept in Beam's state and replayed after a failure, and
 * what it emits before an ack is output before the input leaves that state. So processing is at
 * least once. The bolt's own fields are not stored. Input that it fails is replayed three times,
 * and then the bundle fails. Wrong use throws {@link IllegalArgumentException}.
 */
public final class RunBolt extends PTransform<PCollection<KV<Integer, Row>>, PCollectionRowTuple> {
  private static final long serialVersionUID = 1L;

  private final transient IComponent bolt;
  private final transient Loner loner;
  private final GlobalStreamId source;

  private RunBolt(IComponent bolt, Loner loner, GlobalStreamId source) {
    super(loner.id());
    this.bolt = bolt;
    this.loner = loner;
    this.source = source;
  }

  /**
   * Takes an {@code IRichBolt}, {@code IBasicBolt} or {@code IWindowedBolt}, as {@code
   * TopologyBuilder.setBolt} would.
   */
  public static RunBolt of(String id, IComponent bolt, int tasks) {
    return new RunBolt(bolt, Loner.of(id, tasks), Loners.defaultSource());
  }

  /** Outputs the default stream. The schema picks its fields by name. */
  public RunBolt withOutput(Schema schema) {
    return withOutput(Utils.DEFAULT_STREAM_ID, schema);
  }

  /** Outputs a named stream. Streams that are no output are dropped. */
  public RunBolt withOutput(String stream, Schema schema) {
    return new RunBolt(bolt, loner.withOutput(stream, schema), source);
  }

  /** Sets the source that tuples show. By default it is the default stream of "input". */
  public RunBolt withSource(String component, String stream) {
    return new RunBolt(bolt, loner, new GlobalStreamId(component, stream));
  }

  /** Adds to the topology conf. Message timeouts are off unless it turns them on. */
  public RunBolt withConf(Map<String, Object> conf) {
    return new RunBolt(bolt, loner.withConf(conf), source);
  }

  /** For a bolt that never acks. A failure then loses the input that it was working on. */
  public RunBolt withoutAcks() {
    return new RunBolt(bolt, loner.atMostOnce(), source);
  }

  @Override
  public PCollectionRowTuple expand(PCollection<KV<Integer, Row>> input) {
    GroupToTasks.checkTasks(input, loner.id(), loner.tasks());
    Embedding embedding =
        Loners.bolt(
            loner.id(),
            bolt,
            loner.conf(),
            !loner.isAtMostOnce(),
            source,
            Seams.schemaOf(input).getFieldNames());
    Seams seams = new Seams(embedding);
    seams.addInput(source.get_componentId(), input);
    return loner.expand(input.getPipeline(), embedding, seams);
  }

  /** A pipeline may be run with other options than it was built with. */
  @Override
  public void validate(@Nullable PipelineOptions options) {
    if (options != null) {
      Runners.requireSupported(options);
    }
  }

  @Override
  public void populateDisplayData(DisplayData.Builder display) {
    loner.describe(display, bolt);
    display.add(DisplayData.item("withoutAcks", loner.isAtMostOnce()));
  }
}
