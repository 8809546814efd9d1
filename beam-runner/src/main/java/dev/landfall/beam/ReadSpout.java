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
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollectionRowTuple;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Reads from a Storm spout, without end. The result has the Rows of each chosen stream under the
 * stream's id, stamped with the processing time.
 *
 * <p>A tuple with a message id is acked when the bundle that holds it is durable, which on the
 * Flink runner takes a checkpoint. After a failure the spout is opened afresh, so one that resumes
 * at its last ack delivers at least once. Wrong use throws {@link IllegalArgumentException}.
 */
public final class ReadSpout extends PTransform<PBegin, PCollectionRowTuple> {
  private static final long serialVersionUID = 1L;

  private final transient IRichSpout spout;
  private final transient SingleComponent component;

  private ReadSpout(IRichSpout spout, SingleComponent component) {
    super(component.id());
    this.spout = spout;
    this.component = component;
  }

  /** Takes what {@code TopologyBuilder.setSpout} would. */
  public static ReadSpout of(String id, IRichSpout spout, int tasks) {
    return new ReadSpout(spout, SingleComponent.of(id, tasks));
  }

  /** Outputs the default stream. The schema picks its fields by name. */
  public ReadSpout withOutput(Schema schema) {
    return withOutput(Utils.DEFAULT_STREAM_ID, schema);
  }

  /** Outputs a named stream. Streams that are no output are dropped. */
  public ReadSpout withOutput(String stream, Schema schema) {
    return new ReadSpout(spout, component.withOutput(stream, schema));
  }

  /** Adds to the topology conf, which lies over storm.yaml and Storm's defaults. */
  public ReadSpout withConf(Map<String, Object> conf) {
    return new ReadSpout(spout, component.withConf(conf));
  }

  /**
   * Acks each tuple as soon as Beam has it, so no checkpoints are needed and a failure loses
   * tuples.
   */
  public ReadSpout atMostOnce() {
    return new ReadSpout(spout, component.atMostOnce());
  }

  @Override
  public PCollectionRowTuple expand(PBegin input) {
    Embedding embedding =
        SingleComponentTopology.spout(
            component.id(), spout, component.conf(), component.isAtMostOnce());
    return component.expand(input.getPipeline(), embedding, new BridgeTransforms(embedding));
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
    component.describe(display, spout);
    display.add(DisplayData.item("atMostOnce", component.isAtMostOnce()));
  }
}
