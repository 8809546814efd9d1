package dev.landfall.cli.internal.cluster;

import dev.landfall.cli.internal.process.CommandEnvironment;
import dev.landfall.cli.internal.report.Format;
import dev.landfall.internal.remote.RemoteCluster;
import java.util.Map;
import java.util.TreeMap;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.thrift.TException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code landfall get-errors}. */
@Command(
    name = "get-errors",
    description =
        "Prints the latest error of each component, and why a worker or the job last died.")
final class GetErrorsCommand extends ClusterCommand {
  @Parameters(paramLabel = "NAME", description = "The topology's name.")
  String name = "";

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "json (the default, as Storm's) or text, which has no stack frames.")
  Format format = Format.JSON;

  @Override
  void run(RemoteCluster.Client nimbus) throws TException {
    Map<String, String> latest = LatestErrors.of(nimbus, name);
    if (format == Format.JSON) {
      CommandEnvironment.current()
          .reportOutput()
          .println(
              JSONValue.toJSONString(
                  new TreeMap<>(Map.of("Topology Name", name, "Comp-Errors", latest))));
    } else {
      System.out.println(latest.isEmpty() ? "No errors." : LatestErrors.causes(latest));
    }
  }
}
