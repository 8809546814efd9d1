package dev.landfall.cli.programs;

import java.util.Map;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.builtin.Count;
import org.apache.storm.trident.state.StateFactory;
import org.apache.storm.trident.testing.FixedBatchSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.Utils;

/** A user's main, whose first argument picks what it does, or which mistake it makes. */
public final class Modes {
  private Modes() {}

  public static void main(String[] args) throws Exception {
    String mode = args[0];
    var builder = new TopologyBuilder();
    builder.setSpout("words", new TestWordSpout());
    BoltDeclarer count = builder.setBolt("count", new TestWordCounter(), 3);
    count.fieldsGrouping(
        mode.equals("component") ? "wrods" : "words",
        new Fields(mode.equals("field") ? "wrod" : "word"));
    if (mode.equals("nothing")) {
      return;
    }
    if (mode.equals("conf")) {
      Map<String, Object> conf = Utils.readStormConfig();
      Stream.of(args)
          .skip(1)
          .map(conf::get)
          .forEach(
              value ->
                  System.out.println("setting: " + value.getClass().getSimpleName() + " " + value));
    }
    StormSubmitter.submitTopology(
        mode.equals("name") ? "a.b" : "program",
        new Config(),
        mode.equals("store") ? storing() : builder.createTopology());
    if (mode.equals("sleep")) {
      Thread.sleep(Long.MAX_VALUE);
    }
  }

  private static StormTopology storing() {
    StateFactory database =
        (conf, metrics, partition, partitions) -> {
          throw new AssertionError("The production database was opened");
        };
    var trident = new TridentTopology();
    trident
        .newStream("in", new FixedBatchSpout(new Fields("word"), 1))
        .groupBy(new Fields("word"))
        .persistentAggregate(database, new Count(), new Fields("n"));
    return trident.build();
  }

  /** Has no main. */
  public static final class Helper {}
}
