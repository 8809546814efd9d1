package dev.landfall.internal.plan;

import dev.landfall.internal.oldstorm.OldNames;
import dev.landfall.internal.oldstorm.OldNumbers;
import java.io.Serializable;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.generated.TopologyInitialStatus;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.WrappedInvalidTopologyException;
import org.apache.storm.validation.ConfigValidation;

/**
 * A topology as Nimbus stores it once accepted. Nothing may change the Thrift structs.
 *
 * @param confJson the merged conf
 * @param userTopology with each component's task count settled
 * @param systemTopology the same with Storm's own components and streams
 * @param isActive whether the spouts start at once
 */
public record Submission(
    String name,
    String id,
    String confJson,
    StormTopology userTopology,
    StormTopology systemTopology,
    boolean isActive,
    Map<String, String> credentials)
    implements Serializable {
  private static final AtomicInteger COUNT = new AtomicInteger();

  /** Accepts a topology that comes straight from a program, with the checks of StormSubmitter. */
  public static Submission of(String name, Map<String, Object> conf, StormTopology topology)
      throws InvalidTopologyException {
    Utils.validateTopologyName(name);
    if (!Utils.isValidConf(conf)) {
      throw new IllegalArgumentException(
          "The conf is not valid. Use only values that JSON can hold: text, numbers, booleans, lists and maps.");
    }
    if (topology.get_spouts_size() == 0) {
      throw new WrappedInvalidTopologyException(
          "Topology " + name + " does not have any spout. Add one with setSpout.");
    }
    Map<String, Object> clusterConf = Utils.readStormConfig();
    Map<String, Object> submitted = Utils.merge(conf, Utils.readCommandLineOpts());
    ConfigValidation.validateTopoConf(Utils.merge(clusterConf, submitted));
    return accept(
        name, clusterConf, submitted, topology, new SubmitOptions(TopologyInitialStatus.ACTIVE));
  }

  /** Accepts what Nimbus is sent, with its checks, over the settings of the cluster. */
  public static Submission ofRequest(
      String name,
      Map<String, Object> clusterConf,
      Map<String, Object> conf,
      StormTopology topology,
      SubmitOptions options)
      throws InvalidTopologyException {
    try {
      Utils.validateTopologyName(name);
      ConfigValidation.validateTopoConf(conf);
    } catch (IllegalArgumentException e) {
      throw new WrappedInvalidTopologyException(e.getMessage());
    }
    Map<String, Object> cluster = OldNames.inConf(clusterConf);
    return accept(
        name, cluster, OldNumbers.mark(cluster, OldNames.inConf(conf)), topology, options);
  }

  private static Submission accept(
      String name,
      Map<String, Object> clusterConf,
      Map<String, Object> conf,
      StormTopology topology,
      SubmitOptions options)
      throws InvalidTopologyException {
    String id = name + "-" + COUNT.incrementAndGet() + "-" + Time.currentTimeSecs();
    String json =
        JSONValue.toJSONString(
            OldNames.inConf(
                NimbusConf.of(name, id, clusterConf, WorkerMemory.mark(conf), topology)));
    Map<String, Object> settled = Utils.parseJson(json);
    StormTopology user = Confs.withTaskCounts(settled, topology);
    Subscriptions.check(user);
    return new Submission(
        name,
        id,
        json,
        user,
        StormCommon.systemTopology(settled, user),
        options.get_initial_status() != TopologyInitialStatus.INACTIVE,
        options.is_set_creds() ? Map.copyOf(options.get_creds().get_creds()) : Map.of());
  }

  /** Returns the same topology, under the same id, with that many tasks in each component. */
  public Submission resized(int tasks) throws InvalidTopologyException {
    StormTopology user = userTopology.deepCopy();
    for (Object component : StormCommon.allComponents(user).values()) {
      ComponentCommon common = StormCommon.getComponentCommon(component);
      common.set_parallelism_hint(tasks);
      common.set_json_conf(
          JSONValue.toJSONString(
              Utils.merge(
                  StormCommon.componentConf(component), Map.of(Config.TOPOLOGY_TASKS, tasks))));
    }
    return new Submission(
        name, id, confJson, user, StormCommon.systemTopology(conf(), user), isActive, credentials);
  }

  public Submission withoutCredentials() {
    return new Submission(name, id, confJson, userTopology, systemTopology, isActive, Map.of());
  }

  Submission withSetting(String key, Object value) {
    String json = JSONValue.toJSONString(Utils.merge(conf(), Map.of(key, value)));
    return new Submission(name, id, json, userTopology, systemTopology, isActive, credentials);
  }

  public Submission withId(String newId) {
    String json = withSetting(Config.STORM_ID, newId).confJson();
    return new Submission(name, newId, json, userTopology, systemTopology, isActive, credentials);
  }

  /** Returns the same topology, with the same id and task ids, on other workers and executors. */
  public Submission rebalanced(int workers, Map<String, Integer> executors, boolean startsActive)
      throws InvalidTopologyException {
    Map<String, Object> conf = conf();
    // By default these follow the number of workers, and would shift the ids of other tasks.
    Stream.of(Config.TOPOLOGY_ACKER_EXECUTORS, Config.TOPOLOGY_EVENTLOGGER_EXECUTORS)
        .forEach(key -> conf.putIfAbsent(key, conf.get(Config.TOPOLOGY_WORKERS)));
    conf.put(Config.TOPOLOGY_WORKERS, workers);
    StormTopology user = userTopology.deepCopy();
    executors.forEach(
        (component, count) ->
            Utils.getComponentCommon(user, component).set_parallelism_hint(count));
    return new Submission(
        name,
        id,
        JSONValue.toJSONString(conf),
        user,
        StormCommon.systemTopology(conf, user),
        startsActive,
        credentials);
  }

  /** Returns a fresh copy of the conf, with the Java types that a Storm worker would see. */
  public Map<String, Object> conf() {
    return OldNumbers.inTopology(Utils.parseJson(confJson));
  }
}
