package dev.landfall.dist.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.blobstore.BlobStoreAclHandler;
import org.apache.storm.drpc.DRPCSpout;
import org.apache.storm.drpc.ReturnResults;
import org.apache.storm.generated.SettableBlobMeta;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.DRPCClient;
import org.apache.storm.utils.Utils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The DRPC function "greet", whose answers take a blob and a password. It uses nothing but Storm's
 * API. The conf names its folder, where the file "broken" makes the bolt throw. With
 * "greeter.asks", main uploads the blob and prints one answer.
 */
public final class Greeter {
  public static final String BLOB = "greeting.txt";
  private static final Logger LOG = LoggerFactory.getLogger(Greeter.class);

  private Greeter() {}

  public static void main(String[] args) throws Exception {
    Map<String, Object> conf = Utils.readStormConfig();
    boolean asks = conf.containsKey("greeter.asks");
    if (asks) {
      try (var store = Utils.getClientBlobStore(conf);
          var blob =
              store.createBlob(
                  "greeting", new SettableBlobMeta(BlobStoreAclHandler.WORLD_EVERYTHING))) {
        blob.write("Ahoy".getBytes(UTF_8));
      }
    }
    var builder = new TopologyBuilder();
    builder.setSpout("requests", new DRPCSpout("greet"));
    builder.setBolt("greeter", new Greet()).shuffleGrouping("requests");
    builder.setBolt("return", new ReturnResults()).shuffleGrouping("greeter");
    StormSubmitter.submitTopology(
        "greeter",
        Map.of(Config.TOPOLOGY_BLOBSTORE_MAP, Map.of("greeting", Map.of("localname", BLOB))),
        builder.createTopology());
    if (asks) {
      try (DRPCClient client = DRPCClient.getConfiguredClient(conf)) {
        System.out.println("The answer is " + client.execute("greet", "Ada"));
      }
    }
  }

  private static final class Greet extends BaseBasicBolt {
    private transient TopologyContext context;
    private transient Path folder;
    private String password;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext own) {
      context = own;
      folder = Path.of((String) conf.get("greeter.folder"));
      password = (String) conf.get("greeter.key");
      requireWhole();
    }

    @Override
    public void execute(Tuple request, BasicOutputCollector out) {
      requireWhole();
      String name = request.getString(0);
      LOG.debug("A detail of {}", name);
      LOG.info("Greeting {} with {}", name, password);
      System.out.println("Printing " + password);
      out.emit(new Values(answer(name), request.getValue(1)));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("result", "return-info"));
    }

    private String answer(String name) {
      try {
        return switch (name) {
          case "directory" -> Files.readString(Path.of(BLOB));
          case "version" -> String.valueOf(context.getBlobToLastKnownVersion().get(BLOB));
          case "store" -> {
            try (var store = Utils.getClientBlobStore(context.getConf());
                var blob = store.getBlob("greeting")) {
              yield new String(blob.readAllBytes(), UTF_8);
            }
          }
          default ->
              "%s, %s! #%d"
                  .formatted(
                      Files.readString(Path.of(context.getCodeDir()).resolveSibling(BLOB)),
                      name,
                      password.hashCode());
        };
      } catch (IOException | TException e) {
        throw new IllegalStateException(e);
      }
    }

    private void requireWhole() {
      if (Files.exists(folder.resolve("broken"))) {
        throw new IllegalStateException("<b>The database</b> refuses " + password);
      }
    }
  }
}
