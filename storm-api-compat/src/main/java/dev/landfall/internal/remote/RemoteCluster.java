package dev.landfall.internal.remote;

import dev.landfall.internal.health.WorkerHealth;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.state.Restore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Reaches a running cluster. The command line finds it through {@link ServiceLoader}. */
public interface RemoteCluster {
  /**
   * Waives what a client cannot know for sure: the Java of the tasks, the free slots, and whether
   * ZooKeeper answers.
   */
  String SKIP_CHECKS = "landfall.skip.cluster.checks";

  /** Makes the class path of a topology's job, or refuses the topology. */
  interface Bundler {
    /** {@code javaRelease} is that of the cluster's master, such as 17. */
    List<Path> jarsOf(Submission submission, int javaRelease) throws IOException;
  }

  /** Nimbus, and the commands that Storm does not have. */
  interface Client extends Nimbus.Iface, AutoCloseable {
    /** Has the topologies that are submitted from now on start with that state. */
    void startFrom(Restore restore);

    /**
     * Drains a topology, saves its state in a new folder within {@code directory}, and returns that
     * when it has ended.
     */
    String killWithSavepoint(String name, KillOptions options, String directory) throws TException;

    /**
     * Returns the workers that a TaskManager has told of lately. A job of an earlier release tells
     * of none.
     */
    List<WorkerHealth> workersOf(String topologyId) throws TException;

    /**
     * Returns what has last restarted or ended the latest job of that name, even if that is gone.
     */
    Optional<ErrorInfo> jobFailure(String name);

    @Override
    void close();
  }

  /**
   * Returns a Nimbus for that cluster. It and this method throw {@link Engine.Refusal} for what the
   * user can mend.
   *
   * @param address as HOST:PORT, or null for the one in the engine's own configuration
   * @param conf lies under each topology's
   */
  Client connect(@Nullable String address, Map<String, Object> conf, Bundler bundler);

  /** Returns that of this client. */
  FlinkRelease release();

  /** Builds the job of these jars without a cluster, and throws what a submit would. */
  void check(List<Path> jars);
}
