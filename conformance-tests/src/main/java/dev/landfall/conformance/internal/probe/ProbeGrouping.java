package dev.landfall.conformance.internal.probe;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.List;
import java.util.TreeSet;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.grouping.LoadAwareCustomStreamGrouping;
import org.apache.storm.grouping.LoadMapping;
import org.apache.storm.task.WorkerTopologyContext;
import org.jspecify.annotations.Nullable;

/**
 * A custom grouping that follows a script, and records its calls under the name {@code grouping}.
 */
public final class ProbeGrouping implements LoadAwareCustomStreamGrouping {
  /** Picks the receivers of one tuple. */
  @FunctionalInterface
  public interface Choice extends Serializable {
    /** Returns task ids; {@code targets} is what the grouping was prepared with. */
    @Nullable List<Integer> among(List<Integer> targets, List<Object> values);
  }

  private final Choice choice;

  private transient List<Integer> targets = List.of();
  private transient @Nullable TraceWriter journal;

  /** Routes as {@code choice} says. */
  public ProbeGrouping(Choice choice) {
    this.choice = choice;
  }

  @Override
  public void prepare(WorkerTopologyContext context, GlobalStreamId stream, List<Integer> targets) {
    this.targets = targets;
    journal = TraceWriter.of(context.getConf(), "grouping", 0);
    journal.record("prepare", List.of(stream.get_componentId(), stream.get_streamId(), targets));
    journal.note("components", new TreeSet<>(context.getComponentIds()));
  }

  @Override
  public @Nullable List<Integer> chooseTasks(int sender, List<Object> values) {
    requireNonNull(journal).record("chooseTasks", List.of(sender, values));
    return choice.among(targets, values);
  }

  @Override
  public void refreshLoad(LoadMapping load) {
    requireNonNull(journal).note("refreshLoad");
  }
}
