package dev.landfall.cli.internal.cluster;

import dev.landfall.internal.remote.RemoteCluster;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.thrift.TException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Storm's commands for the topologies of a cluster. */
public final class TopologyCommands {
  public static final List<Class<?>> ALL =
      List.of(
          ListCommand.class,
          KillCommand.class,
          Deactivate.class,
          Activate.class,
          Rebalance.class,
          GetErrorsCommand.class,
          MonitorCommand.class,
          SetLogLevelCommand.class,
          UploadCredentialsCommand.class,
          BlobstoreCommand.class);

  private TopologyCommands() {}

  private abstract static class OnTopology extends ClusterCommand {
    @Parameters(paramLabel = "NAME", description = "The topology's name.")
    String name = "";
  }

  @Command(name = "deactivate", description = "Stops a topology's spouts from emitting.")
  private static final class Deactivate extends OnTopology {
    @Override
    void run(RemoteCluster.Client nimbus) throws TException {
      nimbus.deactivate(name);
    }
  }

  @Command(name = "activate", description = "Lets a topology's spouts emit again.")
  private static final class Activate extends OnTopology {
    @Override
    void run(RemoteCluster.Client nimbus) throws TException {
      nimbus.activate(name);
    }
  }

  @Command(
      name = "rebalance",
      description =
          "Starts a topology again with other numbers of workers and executors. Its id, task ids and key placement stay.")
  private static final class Rebalance extends OnTopology {
    @Mixin WaitOption wait = new WaitOption();

    @Option(
        names = {"-n", "--num-workers"},
        paramLabel = "N",
        description = "The number of workers.")
    @Nullable Integer workers;

    @Option(
        names = {"-e", "--executors"},
        paramLabel = "COMPONENT=N",
        description = "A component's number of executors.")
    Map<String, Integer> executors = new HashMap<>();

    @Override
    void run(RemoteCluster.Client nimbus) throws TException {
      RebalanceOptions options = new RebalanceOptions();
      options.set_num_executors(executors);
      wait.seconds().ifPresent(options::set_wait_secs);
      if (workers != null) {
        options.set_num_workers(workers);
      }
      nimbus.rebalance(name, options);
    }
  }
}
