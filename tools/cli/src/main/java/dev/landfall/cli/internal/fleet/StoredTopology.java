package dev.landfall.cli.internal.fleet;

import dev.landfall.cli.internal.program.KryoRegistrations;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/**
 * What Nimbus keeps of a submit.
 *
 * @param own the topology's conf, to which Nimbus has added some of its own
 * @param cluster Nimbus's conf
 */
record StoredTopology(
    StormTopology topology, Map<String, Object> own, Map<String, Object> cluster) {
  /** The cluster's settings that a worker acts on. The rest are those of Storm's daemons. */
  private static final Pattern OF_WORKERS =
      Pattern.compile(
          "(topology|transactional)\\..*|storm\\.(scheduler|zookeeper\\.(servers|port))|drpc\\.servers|worker\\.(childopts|heap\\.memory\\.mb)");

  /** Each submit gets these anew. */
  private static final Pattern OF_SUBMIT =
      Pattern.compile(
          "storm\\.id|topology\\.(name|submitter\\..*)|storm\\.zookeeper\\.(topology\\.auth\\..*|superACL)");

  /** Returns the conf that its tasks have on Storm. */
  Map<String, Object> conf() {
    return Utils.merge(cluster, own);
  }

  /** Whether the value may stem from Nimbus's storm.yaml, and so need not be set by main. */
  boolean inherits(String key) {
    return Objects.equals(conf().get(key), cluster.get(key));
  }

  int workers() {
    return ObjectReader.getInt(conf().get(Config.TOPOLOGY_WORKERS), 1);
  }

  /** Returns the conf with which to submit it again, on that many workers. */
  Map<String, Object> confToSubmit(int workers) {
    Map<String, Object> conf = new HashMap<>(cluster);
    conf.keySet().removeIf(OF_WORKERS.asMatchPredicate().negate());
    conf.putAll(own);
    conf.entrySet().removeAll(Utils.readDefaultConfig().entrySet());
    conf.keySet().removeIf(OF_SUBMIT.asMatchPredicate());
    // Nimbus adds the submitter to the users of every topology.
    List<Object> submitter =
        Arrays.asList(
            own.get(Config.TOPOLOGY_SUBMITTER_USER),
            own.get(Config.TOPOLOGY_SUBMITTER_PRINCIPAL),
            null);
    if (own.get(Config.TOPOLOGY_USERS) instanceof List<?> users && submitter.containsAll(users)) {
      conf.remove(Config.TOPOLOGY_USERS);
    }
    conf.computeIfPresent(
        Config.TOPOLOGY_KRYO_REGISTER, (key, all) -> KryoRegistrations.asSubmitted(all));
    conf.put(Config.TOPOLOGY_WORKERS, workers);
    return conf;
  }
}
