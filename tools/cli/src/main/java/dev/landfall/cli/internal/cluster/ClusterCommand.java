package dev.landfall.cli.internal.cluster;

import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.program.ConfOptions;
import dev.landfall.internal.remote.RemoteCluster;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;
import picocli.CommandLine.Mixin;

/**
 * A command that calls the Nimbus interface of a Flink cluster, as Storm's command of that name
 * calls Nimbus.
 */
abstract class ClusterCommand implements Callable<Integer> {
  @Mixin ClusterOption cluster = new ClusterOption();
  @Mixin ConfOptions conf = new ConfOptions();

  abstract void run(RemoteCluster.Client nimbus) throws TException, IOException;

  @Override
  public Integer call() throws IOException, TException {
    conf.install();
    RemoteCluster.Client nimbus =
        cluster.connect(Utils.readStormConfig(), (submission, java) -> List.of());
    try {
      run(nimbus);
      return 0;
    } catch (NotAliveException e) {
      throw notAlive(nimbus, e);
    } catch (AuthorizationException e) {
      throw CommandException.failure(e.get_msg() + ".");
    }
  }

  private static CommandException notAlive(Nimbus.Iface nimbus, NotAliveException e)
      throws TException {
    return CommandException.failure(
        "Topology %s. The cluster runs %s."
            .formatted(
                e.get_msg(),
                nimbus.getTopologySummaries().stream().map(TopologySummary::get_name).toList()));
  }
}
