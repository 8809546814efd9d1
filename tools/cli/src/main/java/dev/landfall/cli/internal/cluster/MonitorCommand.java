package dev.landfall.cli.internal.cluster;

import static java.util.stream.Collectors.joining;

import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.report.Printable;
import dev.landfall.internal.metrics.Window;
import dev.landfall.internal.remote.RemoteCluster;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.ExecutorStats;
import org.apache.storm.generated.ExecutorSummary;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code landfall monitor}, with Storm's options and columns. */
@Command(name = "monitor", description = "Prints a component's rate on one stream, until Ctrl-C.")
final class MonitorCommand extends ClusterCommand {
  enum Watch {
    EMITTED,
    TRANSFERRED
  }

  @Parameters(paramLabel = "NAME", description = "The topology's name.")
  String name = "";

  @Option(
      names = {"-i", "--interval"},
      paramLabel = "SECONDS",
      description = "The time between two lines; by default 4.")
  int seconds = 4;

  @Option(
      names = {"-m", "--component"},
      paramLabel = "ID",
      description = "The component. Without it, the components are listed.")
  @Nullable String component;

  @Option(
      names = {"-s", "--stream"},
      paramLabel = "ID",
      description = "The stream; by default \"default\".")
  String stream = Utils.DEFAULT_STREAM_ID;

  @Option(
      names = {"-w", "--watch"},
      paramLabel = "COUNT",
      description = "emitted (the default) or transferred.")
  Watch watch = Watch.EMITTED;

  @Override
  void run(RemoteCluster.Client nimbus) throws TException {
    if (seconds < 1) {
      throw CommandException.usage("The interval is %d. Give 1 second or more.".formatted(seconds));
    }
    StormTopology topology = nimbus.getUserTopology(nimbus.getTopologySummaryByName(name).get_id());
    Set<String> components = new TreeSet<>(StormCommon.allComponents(topology).keySet());
    if (component == null) {
      System.out.println("Available components for " + Printable.of(name) + " :");
      components.forEach(each -> System.out.println(Printable.of(each)));
      System.out.println("Choose one with -m.");
      return;
    }
    requireAmong("component", component, components);
    requireAmong(
        "stream",
        stream,
        new TreeSet<>(Utils.getComponentCommon(topology, component).get_streams().keySet()));
    System.out.println(
        "topology\tcomponent\tparallelism\tstream\ttime-diff ms\t"
            + watch.name().toLowerCase(Locale.ROOT)
            + "\tthroughput (Kt/s)");
    printRows(nimbus, component);
  }

  /** As on Storm, the first row has the count so far. It ends when nothing reads them any more. */
  private void printRows(Nimbus.Iface nimbus, String id) throws TException {
    long lastMillis = 0;
    long lastCount = 0;
    for (; !System.out.checkError(); Utils.sleep(1000L * seconds)) {
      List<ExecutorSummary> executors =
          nimbus.getTopologyInfoByName(name).get_executors().stream()
              .filter(each -> each.get_component_id().equals(id))
              .toList();
      long now = Time.currentTimeMillis();
      long count = executors.stream().mapToLong(this::countOf).sum();
      long millis = lastMillis == 0 ? 0 : now - lastMillis;
      // The counts start anew with a worker.
      long added = Math.max(0, count - lastCount);
      System.out.println(
          Stream.of(
                  name,
                  id,
                  executors.size(),
                  stream,
                  millis,
                  added,
                  millis == 0 ? 0.0 : (double) added / (double) millis)
              .map(cell -> Printable.of(cell.toString()))
              .collect(joining("\t")));
      lastMillis = now;
      lastCount = count;
    }
  }

  private long countOf(ExecutorSummary executor) {
    ExecutorStats stats = executor.get_stats();
    return (watch == Watch.EMITTED ? stats.get_emitted() : stats.get_transferred())
        .getOrDefault(Window.ALL_TIME.label(), Map.of())
        .getOrDefault(stream, 0L);
  }

  private static void requireAmong(String kind, String id, Set<String> all) {
    if (!all.contains(id)) {
      throw CommandException.usage(
          Printable.of("There is no %s \"%s\". Choose among %s.".formatted(kind, id, all)));
    }
  }
}
