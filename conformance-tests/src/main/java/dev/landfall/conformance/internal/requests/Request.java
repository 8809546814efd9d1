package dev.landfall.conformance.internal.requests;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.ExecutorInfo;
import org.apache.storm.generated.ExecutorSummary;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.NimbusClient;
import org.jspecify.annotations.Nullable;

/** Code that the driver sends to the {@link RequestServer}, to run in the engine's process. */
@FunctionalInterface
public interface Request extends Serializable {
  /** Returns a result, which the driver receives as text. */
  @Nullable Object call() throws Exception;

  /** Submits through {@link StormSubmitter}. */
  static Request submit(
      String name,
      Map<String, Object> conf,
      StormTopology topology,
      @Nullable SubmitOptions options) {
    return () -> {
      StormSubmitter.submitTopology(name, conf, topology, options);
      return null;
    };
  }

  /** Gives a command to Nimbus through {@link NimbusClient}. */
  static Request toNimbus(Command command) {
    return () -> {
      NimbusClient.withConfiguredClient(command::run);
      return null;
    };
  }

  /** Asks Nimbus through {@link NimbusClient}. */
  static Request fromNimbus(Query query) {
    return () -> {
      try (var client = NimbusClient.Builder.withConf(RequestServer.stormConf()).build()) {
        return query.ask(client.getClient());
      }
    };
  }

  /** Kills a topology after the given wait. */
  static Request kill(String name, int waitSecs) {
    var options = new KillOptions();
    options.set_wait_secs(waitSecs);
    return toNimbus(nimbus -> nimbus.killTopologyWithOpts(name, options));
  }

  /** Asks for the status and id that Nimbus lists under a name; the list is empty if none. */
  static Request listed(String name) {
    return fromNimbus(
        nimbus ->
            nimbus.getClusterInfo().get_topologies().stream()
                .filter(topology -> topology.get_name().equals(name))
                .map(topology -> topology.get_status() + " " + topology.get_id())
                .toList());
  }

  /**
   * Asks for the tasks of the components in {@code known} that it does not list. There are none if
   * the topology is gone.
   */
  static Request otherTasks(String name, Map<String, Set<Integer>> known) {
    return fromNimbus(
        nimbus -> {
          List<Integer> others = new ArrayList<>();
          try {
            for (ExecutorSummary executor : nimbus.getTopologyInfoByName(name).get_executors()) {
              Set<Integer> tasks = known.get(executor.get_component_id());
              ExecutorInfo range = executor.get_executor_info();
              IntStream.rangeClosed(range.get_task_start(), range.get_task_end())
                  .filter(task -> tasks != null && !tasks.contains(task))
                  .forEach(others::add);
            }
            return others;
          } catch (NotAliveException e) {
            return List.of();
          }
        });
  }

  /** Asks which jar a class is loaded from. */
  static Request sourceOf(String className) {
    return () -> Class.forName(className).getProtectionDomain().getCodeSource().getLocation();
  }

  /** A call on Nimbus that has a result. */
  @FunctionalInterface
  interface Query extends Serializable {
    /** Makes the call. */
    @Nullable Object ask(Nimbus.Iface nimbus) throws TException;
  }

  /** A call on Nimbus that returns nothing. */
  @FunctionalInterface
  interface Command extends Serializable {
    /** Makes the call. */
    void run(Nimbus.Iface nimbus) throws TException;
  }
}
