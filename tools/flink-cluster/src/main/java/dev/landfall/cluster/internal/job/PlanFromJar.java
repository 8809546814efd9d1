package dev.landfall.cluster.internal.job;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.plan.DurableState;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.remote.PackagedTopology;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.shade.com.google.common.base.Throwables;
import org.apache.storm.shade.com.google.common.util.concurrent.Uninterruptibles;

/**
 * Makes a job's plan from the {@link PackagedTopology} in its jars, in each JVM that needs it.
 *
 * @param topologyId tells that topology from any other
 * @param arguments of {@link JobMain}: for a packaged job {@code --deployment NAME}, and from a
 *     rebalance a {@link Rescaling}
 * @param keepsState whether the checkpoints hold the state of stateful bolts
 */
record PlanFromJar(String topologyId, String runId, List<String> arguments, boolean keepsState)
    implements PackedPlan.Source {
  private static final String DEPLOYMENT = "--deployment";

  /**
   * Works on a thread of its own. Storm's code leaves thread-locals behind, by which a pooled
   * thread of the JobManager would keep the job's class loader.
   */
  @Override
  public Plan get() {
    FutureTask<Plan> plan = new FutureTask<>(() -> from(PackagedTopology.read()));
    new Thread(plan, "landfall-plan").start();
    try {
      return Uninterruptibles.getUninterruptibly(plan);
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException("The job's jar holds an unreadable topology.", e.getCause());
    }
  }

  PlanFromJar keepingState() {
    return new PlanFromJar(topologyId, runId, arguments, true);
  }

  Plan from(PackagedTopology job) {
    if (!job.submission().id().equals(topologyId)) {
      throw new IllegalStateException(
          "The job was built for topology %s, but this JVM's jar holds %s. Give all of Flink's processes the same jar, and kill the old job before you deploy a new one."
              .formatted(topologyId, job.submission().id()));
    }
    try {
      Submission submission = submissionOf(job);
      return Plan.of(keepsState ? DurableState.turnOn(submission) : submission, runId);
    } catch (InvalidTopologyException e) {
      throw new IllegalArgumentException("The topology is invalid. " + e.get_msg(), e);
    }
  }

  private Submission submissionOf(PackagedTopology job) throws InvalidTopologyException {
    Submission packaged = job.submission();
    if (arguments.isEmpty()) {
      return packaged;
    }
    if (job.isPackaged()) {
      return packaged.withId(packaged.name() + "-" + deployment());
    }
    Rescaling change = Rescaling.parse(arguments.get(0));
    return packaged.rebalanced(change.workers(), change.executors(), change.isActive());
  }

  /**
   * The id is fixed in the jar, since a JobManager without high availability runs the program anew
   * at each of its starts, and a Kafka spout rewinds or skips when the id changes. For the same
   * reason a new id is asked for by a name, which such a start repeats.
   */
  private String deployment() {
    Matcher option =
        Pattern.compile(DEPLOYMENT + "[ =]([\\w-]+)").matcher(String.join(" ", arguments));
    if (!option.matches()) {
      throw new IllegalArgumentException(
          "The job's only option is %s NAME, where NAME has letters, digits, _ and -. Its topology is frozen, so give other arguments to 'landfall package'."
              .formatted(DEPLOYMENT));
    }
    return option.group(1);
  }
}
