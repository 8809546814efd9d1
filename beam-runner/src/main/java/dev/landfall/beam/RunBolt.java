package dev.landfall.beam;

import dev.landfall.beam.internal.embedding.BridgeTransforms;
import dev.landfall.beam.internal.embedding.SingleComponent;
import dev.landfall.beam.internal.job.Runners;
import dev.landfall.internal.embedding.Embedding;
import dev.landfall.internal.embedding.SingleComponentTopology;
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
  private final transient SingleComponent component;
  private final GlobalStreamId source;

  private RunBolt(IComponent bolt, SingleComponent component, GlobalStreamId source) {
    super(component.id());
    this.bolt = bolt;
    this.component = component;
    this.source = source;
  }

  /**
   * Takes an {@code IRichBolt}, {@code IBasicBolt} or {@code IWindowedBolt}, as {@code
   * TopologyBuilder.setBolt} would.
   */
  public static RunBolt of(String id, IComponent bolt, int tasks) {
    return new RunBolt(
        bolt, SingleComponent.of(id, tasks), SingleComponentTopology.defaultSource());
  }

  /** Outputs the default stream. The schema picks its fields by name. */
  public RunBolt withOutput(Schema schema) {
    return withOutput(Utils.DEFAULT_STREAM_ID, schema);
  }

  /** Outputs a named stream. Streams that are no output are dropped. */
  public RunBolt withOutput(String stream, Schema schema) {
    return new RunBolt(bolt, component.withOutput(stream, schema), source);
  }

  /** Sets the source that tuples show. By default it is the default stream of "input". */
  public RunBolt withSource(String component, String stream) {
    return new RunBolt(bolt, this.component, new GlobalStreamId(component, stream));
  }

  /** Adds to the topology conf. Message timeouts are off unless it turns them on. */
  public RunBolt withConf(Map<String, Object> conf) {
    return new RunBolt(bolt, component.withConf(conf), source);
  }

  /** For a bolt that never acks. A failure then loses the input that it was working on. */
  public RunBolt withoutAcks() {
    return new RunBolt(bolt, component.atMostOnce(), source);
  }

  @Override
  public PCollectionRowTuple expand(PCollection<KV<Integer, Row>> input) {
    GroupToTasks.checkTasks(input, component.id(), component.tasks());
    Embedding embedding =
        SingleComponentTopology.bolt(
            component.id(),
            bolt,
            component.conf(),
            !component.isAtMostOnce(),
            source,
            BridgeTransforms.schemaOf(input).getFieldNames());
    BridgeTransforms bridges = new BridgeTransforms(embedding);
    bridges.addInput(source.get_componentId(), input);
    return component.expand(input.getPipeline(), embedding, bridges);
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
    component.describe(display, bolt);
    display.add(DisplayData.item("withoutAcks", component.isAtMostOnce()));
  }
}
