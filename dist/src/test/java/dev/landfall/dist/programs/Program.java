package dev.landfall.dist.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.Utils;

/** A user's main, whose first argument picks what it does. */
public final class Program {
  private static String setByMain = "unset";

  private Program() {}

  public static void main(String[] args) throws Exception {
    setByMain = List.of(args).toString();
    var builder = new TopologyBuilder();
    builder.setSpout("words", new TestWordSpout());
    BoltDeclarer bolt = builder.setBolt("probe", new Probe(args[0].equals("throw")));
    switch (args[0]) {
      case "conf" -> {
        Map<String, Object> conf = Utils.readStormConfig();
        Stream.of(args)
            .skip(1)
            .map(conf::get)
            .forEach(
                value ->
                    System.out.println(
                        value == null ? "unset" : value.getClass().getSimpleName() + " " + value));
        System.exit(0);
      }
      case "resources" -> {
        for (String name : List.of(args).subList(1, args.length)) {
          try (InputStream in = ClassLoader.getSystemResourceAsStream(name)) {
            System.out.println(in == null ? "none" : new String(in.readAllBytes(), UTF_8));
          }
        }
        System.exit(0);
      }

      case "wide" -> builder.setBolt("wide", new TestWordCounter(), 5000).shuffleGrouping("wide");
      default -> bolt.shuffleGrouping("words");
    }
    Callable<?> submit =
        () -> {
          StormSubmitter.submitTopology("program", new Config(), builder.createTopology());
          return null;
        };
    if (args[0].equals("later")) {
      new Thread(new FutureTask<>(submit)).start();
      return;
    }
    submit.call();
    if (args[0].equals("leave")) {
      System.exit(0);
    }
  }

  private static final class Probe extends BaseBasicBolt {
    private final boolean isBroken;

    Probe(boolean isBroken) {
      this.isBroken = isBroken;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      if (setByMain.equals("[hooks]")) {
        System.out.println("adding hooks");
        while (true) {
          Thread hook = new Thread(() -> {});
          Runtime.getRuntime().addShutdownHook(hook);
          Runtime.getRuntime().removeShutdownHook(hook);
        }
      }
      System.out.println("static " + setByMain + ", greeting " + conf.get("greeting"));
      try {
        System.out.println(
            "JsonFactory is version "
                + Class.forName("com.fasterxml.jackson.core.json.PackageVersion")
                    .getField("VERSION")
                    .get(null));
      } catch (ReflectiveOperationException e) {
        System.out.println("JsonFactory is absent");
      }
      for (String name :
          List.of(
              "picocli.CommandLine",
              "com.google.common.base.Joiner",
              "com.fasterxml.jackson.core.JsonFactory",
              "org.apache.flink.util.Collector")) {
        String source;
        try {
          source =
              Class.forName(name, false, Thread.currentThread().getContextClassLoader())
                  .getProtectionDomain()
                  .getCodeSource()
                  .getLocation()
                  .getPath();
        } catch (ClassNotFoundException e) {
          source = "nowhere";
        }
        System.out.println(name + " from " + source.substring(source.lastIndexOf('/') + 1));
      }
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      if (isBroken) {
        throw new IllegalStateException("The user's own fault");
      }
      System.out.println("executed");
    }

    @Override
    public void cleanup() {
      System.out.println("cleaned up");
      if (setByMain.equals("[exit]")) {
        System.exit(7);
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
