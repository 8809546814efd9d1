package dev.landfall.cli.internal;

import dev.landfall.cli.internal.process.CommandException;
import java.util.Map;
import java.util.Optional;

/**
 * Says what replaces each of Storm's commands that Landfall does not have, such as {@code nimbus}.
 */
final class StormOnlyCommands {
  private static final Map<String, String> REPLACEMENTS =
      Map.ofEntries(
          Map.entry(
              "nimbus",
              "Flink's JobManager does its work. Start a Flink cluster, and name it with --cluster."),
          Map.entry(
              "supervisor", "Flink's TaskManagers do its work. Add one to the Flink cluster."),
          Map.entry(
              "logviewer",
              "Flink's web UI lists each worker's log among those of its TaskManager."),
          Map.entry(
              "pacemaker", "Flink has heartbeats of its own, so nothing needs to be started."),
          Map.entry(
              "heartbeats", "Flink has heartbeats of its own. Its web UI shows the TaskManagers."),
          Map.entry(
              "dev-zookeeper",
              "'landfall local' starts a ZooKeeper by itself. On a cluster, Trident needs yours."),
          Map.entry(
              "remoteconfvalue",
              "The cluster has no storm.yaml: a topology carries that of its submit. Use localconfvalue."),
          Map.entry(
              "kill_workers",
              "Workers end with their TaskManager. Stop that, or cancel the job in Flink."));

  private StormOnlyCommands() {}

  static Optional<CommandException> refusalOf(String command) {
    return Optional.ofNullable(REPLACEMENTS.get(command))
        .map(
            replacement ->
                CommandException.usage(
                    "Storm's \"" + command + "\" is not part of Landfall. " + replacement));
  }
}
