package dev.landfall.flink;

import dev.landfall.flink.internal.FlinkJob;
import dev.landfall.flink.internal.SingleComponentOperator;
import dev.landfall.flink.internal.embedding.OutputEmitter;
import dev.landfall.internal.embedding.Embedding;
import dev.landfall.internal.embedding.SingleComponentTopology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.OutputTag;
import org.apache.storm.topology.IRichSpout;

/**
 * A Storm spout as a source, with one task for each subtask. Its default stream is the main output.
 *
 * <p>A tuple with a message id is acked when a checkpoint that holds it has completed. After a
 * failure the spout is opened afresh, so one that resumes at its last ack delivers at least once.
 * Records have no timestamps. Wrong use throws {@link IllegalArgumentException}.
 */
public final class EmbeddedSpout {
  private final String id;
  private final IRichSpout spout;
  private final Map<String, Object> conf = new HashMap<>();
  private final List<OutputTag<?>> sideOutputs = new ArrayList<>();
  private boolean isAtMostOnce;

  private EmbeddedSpout(String id, IRichSpout spout) {
    this.id = id;
    this.spout = spout;
  }

  /**
   * {@code id} is the spout's component id and the operator's name. It gives the uid too, so it
   * must be unique in the job.
   */
  public static EmbeddedSpout of(String id, IRichSpout spout) {
    return new EmbeddedSpout(id, spout);
  }

  /** Adds to the topology conf, which lies over storm.yaml and Storm's defaults. */
  public EmbeddedSpout withConf(Map<String, Object> conf) {
    this.conf.putAll(conf);
    return this;
  }

  /** Makes the stream that has the tag's id a side output. Streams without one are dropped. */
  public EmbeddedSpout withSideOutput(OutputTag<?> stream) {
    sideOutputs.add(stream);
    return this;
  }

  /**
   * Acks each tuple as soon as Flink has it, so no checkpoints are needed and a failure loses
   * tuples.
   */
  public EmbeddedSpout atMostOnce() {
    isAtMostOnce = true;
    return this;
  }

  /**
   * Adds the source to {@code env}, in which checkpoints must be enabled already.
   *
   * @param type of the default stream's records, or {@code Types.VOID} to drop that stream
   */
  public <T> SingleOutputStreamOperator<T> addTo(
      StreamExecutionEnvironment env, TypeInformation<T> type) {
    Embedding embedding = SingleComponentTopology.spout(id, spout, conf, isAtMostOnce);
    OutputEmitter emitter = OutputEmitter.of(embedding, id, type, sideOutputs, env);
    FlinkJob.requireCheckpoints(embedding, env);
    return SingleComponentOperator.spout(env, id, embedding, emitter, type);
  }
}
