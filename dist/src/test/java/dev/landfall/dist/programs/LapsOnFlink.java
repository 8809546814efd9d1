package dev.landfall.dist.programs;

import dev.landfall.flink.FlinkTopologies;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Arguments: the folder, the cluster's REST port, and the jars to ship. */
public final class LapsOnFlink {
  private LapsOnFlink() {}

  public static void main(String[] args) throws Exception {
    var env =
        StreamExecutionEnvironment.createRemoteEnvironment(
            "127.0.0.1", Integer.parseInt(args[1]), args[2].split(",", -1));
    Laps.run(args[0], (conf, topology) -> FlinkTopologies.submit(env, "laps", conf, topology));
  }
}
