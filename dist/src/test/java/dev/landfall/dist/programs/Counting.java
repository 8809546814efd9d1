package dev.landfall.dist.programs;

import java.nio.file.Path;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/**
 * A {@link MemorySpout}, and a {@link CountBolt} with one task in each worker. Its argument is its
 * folder. The setting "stateful" puts a {@link StatefulBolt} in the place of the count.
 */
public final class Counting {
  private Counting() {}

  public static void main(String[] args) throws Exception {
    var conf = new Config();
    conf.put("folder", args[0]);
    StormSubmitter.submitTopology(
        Path.of(args[0]).getFileName().toString(), conf, builder().createTopology());
  }

  static TopologyBuilder builder() {
    Map<String, Object> settings = Utils.readStormConfig();
    int workers = ObjectReader.getInt(settings.get(Config.TOPOLOGY_WORKERS));
    var builder = new TopologyBuilder();
    builder.addWorkerHook(new SubprocessHook());
    builder.setSpout("ids", new MemorySpout());
    (settings.containsKey("stateful")
            ? builder.setBolt("count", new StatefulBolt(), workers)
            : builder.setBolt("count", new CountBolt(), workers))
        .fieldsGrouping("ids", new Fields("id"));
    return builder;
  }
}
