package dev.landfall.beam.internal.seam;

import dev.landfall.beam.internal.job.Runners;
import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.seam.Embedding;
import dev.landfall.internal.seam.Island;
import dev.landfall.internal.seam.Loners;
import dev.landfall.internal.seam.Spread;
import java.util.Map;
import java.util.TreeMap;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.PCollectionRowTuple;
import org.apache.storm.utils.Utils;

/** What a spout and a bolt that stand alone have in common. Immutable. */
public record Loner(
    String id,
    int tasks,
    Map<String, Object> conf,
    Map<String, Schema> outputs,
    boolean isAtMostOnce) {
  public static Loner of(String id, int tasks) {
    return new Loner(id, Spread.checkTasks(tasks), Map.of(), Map.of(), false);
  }

  public Loner withConf(Map<String, Object> more) {
    return new Loner(id, tasks, Utils.merge(conf, more), outputs, isAtMostOnce);
  }

  public Loner withOutput(String stream, Schema schema) {
    return new Loner(id, tasks, conf, Utils.merge(outputs, Map.of(stream, schema)), isAtMostOnce);
  }

  public Loner atMostOnce() {
    return new Loner(id, tasks, conf, outputs, true);
  }

  /** Adds the tasks to the pipeline, and returns the outputs by stream. */
  public PCollectionRowTuple expand(Pipeline pipeline, Embedding embedding, Seams seams) {
    Runners.requireSupported(pipeline.getOptions());
    new TreeMap<>(outputs).forEach((stream, schema) -> seams.addOutput(id, stream, schema));
    Runners.requireCheckpoints(embedding, pipeline.getOptions());
    Submission submission = embedding.plan().submission();
    Loners.checkTasks(submission, id, tasks);
    String component = id;
    int count = tasks;
    seams.addIslands(pipeline, count, index -> Island.ofTask(submission, component, index, count));
    PCollectionRowTuple result = PCollectionRowTuple.empty(pipeline);
    for (String stream : outputs.keySet()) {
      result = result.and(stream, seams.output(id, stream));
    }
    return result;
  }

  public void describe(DisplayData.Builder display, Object component) {
    display
        .add(DisplayData.item("component", component.getClass()))
        .add(DisplayData.item("tasks", tasks));
  }
}
