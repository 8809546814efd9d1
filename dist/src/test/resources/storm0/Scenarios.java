package dev.landfall.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import backtype.storm.LocalDRPC;
import backtype.storm.generated.ExecutorSummary;
import backtype.storm.generated.KillOptions;
import backtype.storm.generated.Nimbus;
import backtype.storm.generated.TopologySummary;
import backtype.storm.utils.NimbusClient;
import backtype.storm.utils.Utils;
import java.io.PrintStream;
import java.util.concurrent.Semaphore;

/** Runs every example to its end, one after the other. */
public final class Scenarios {
  static final LocalDRPC DRPC = new LocalDRPC();

  public static void main(String[] none) throws Exception {
    Shuffle.main(none);
    killAfter(3000);
    None.main(none);
    killAfter(3000);
    WordCount.main(none);
    killAfter(40_000);
    All.main(none);
    killAfter(4);
    Global.main(none);
    killAfter(40_000);
    LocalOrShuffle.main(none);
    killAfter(300);
    Direct.main(none);
    killAfter(3);

    Semaphore rows = new Semaphore(0);
    System.setOut(
        new PrintStream(System.out, true, UTF_8) {
          @Override
          public void println(String line) {
            super.println(line);
            rows.release(line.startsWith("partition ") ? 1 : 0);
          }
        });
    for (String how : "partitionBy shuffle broadcast global batchGlobal partition".split(" ")) {
      System.out.println("by " + how);
      Trident.main(new String[] {how});
      rows.acquire(how.equals("broadcast") ? 20 : 4);
      killAfter(0);
    }
    Drpc.main(none);
  }

  private static void killAfter(long acks) throws Exception {
    Nimbus.Client nimbus = NimbusClient.getConfiguredClient(Utils.readStormConfig()).getClient();
    TopologySummary topology = nimbus.getClusterInfo().get_topologies().get(0);
    for (long acked = 0; acked < acks; Utils.sleep(50)) {
      acked = 0;
      for (ExecutorSummary each : nimbus.getTopologyInfo(topology.get_id()).get_executors()) {
        if (each.get_stats().get_specific().is_set_spout()) {
          var streams = each.get_stats().get_specific().get_spout().get_acked().get(":all-time");
          acked += streams.getOrDefault("default", 0L);
        }
      }
    }
    KillOptions now = new KillOptions();
    now.set_wait_secs(0);
    nimbus.killTopologyWithOpts(topology.get_name(), now);
    while (nimbus.getClusterInfo().get_topologies_size() > 0) {
      Utils.sleep(50);
    }
  }
}
