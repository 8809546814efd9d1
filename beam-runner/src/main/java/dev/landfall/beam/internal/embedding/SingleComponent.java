package dev.landfall.beam.internal.embedding;

import dev.landfall.beam.internal.job.Runners;
import dev.landfall.internal.embedding.Embedding;
import dev.landfall.internal.embedding.InProcessTopology;
import dev.landfall.internal.embedding.NativeGrouping;
import dev.landfall.internal.embedding.SingleComponentTopology;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.Submission;
import java.util.Map;
import java.util.TreeMap;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.PCollectionRowTuple;
import org.apache.storm.utils.Utils;

/** What a spout and a bolt that stand alone have in common. Immutable. */
public record SingleComponent(
    String id,
    int tasks,
    Map<String, Object> conf,
    Map<String, Schema> outputs,
    boolean isAtMostOnce) {
  public static SingleComponent of(String id, int tasks) {
    return new SingleComponent(id, NativeGrouping.checkTasks(tasks), Map.of(), Map.of(), false);
  }

  public SingleComponent withConf(Map<String, Object> more) {
    return new SingleComponent(id, tasks, Utils.merge(conf, more), outputs, isAtMostOnce);
  }

  public SingleComponent withOutput(String stream, Schema schema) {
    return new SingleComponent(
        id, tasks, conf, Utils.merge(outputs, Map.of(stream, schema)), isAtMostOnce);
  }

  public SingleComponent atMostOnce() {
    return new SingleComponent(id, tasks, conf, outputs, true);
  }

  /** Adds the tasks to the pipeline, and returns the outputs by stream. */
  public PCollectionRowTuple expand(
      Pipeline pipeline, Embedding embedding, BridgeTransforms bridges) {
    Runners.requireSupported(pipeline.getOptions());
    new TreeMap<>(outputs).forEach((stream, schema) -> bridges.addOutput(id, stream, schema));
    Runners.requireCheckpoints(embedding, pipeline.getOptions());
    Plan plan = embedding.plan();
    Submission submission = plan.submission();
    SingleComponentTopology.checkTasks(submission, id, tasks);
    String component = id;
    int count = tasks;
    bridges.addInProcess(
        pipeline,
        new PackedPlan(plan, InProcessTopology.MODE),
        count,
        index -> InProcessTopology.ofTask(submission, component, index, count));
    PCollectionRowTuple result = PCollectionRowTuple.empty(pipeline);
    for (String stream : outputs.keySet()) {
      result = result.and(stream, bridges.output(id, stream));
    }
    return result;
  }

  public void describe(DisplayData.Builder display, Object component) {
    display
        .add(DisplayData.item("component", component.getClass()))
        .add(DisplayData.item("tasks", tasks));
  }
}
