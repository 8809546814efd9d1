package dev.landfall.dist.programs;

import dev.landfall.fixtures.LogSpout;
import dev.landfall.fixtures.Topologies;
import dev.landfall.flink.EmbeddedSpout;
import dev.landfall.flink.EmbeddedTopology;
import dev.landfall.flink.FlinkTopologies;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.OutputTag;

/** Arguments: the folder, the cluster's REST port, and the jars to ship. */
public final class CycleOnFlink {
  private CycleOnFlink() {}

  public static void main(String[] args) throws Exception {
    var env =
        StreamExecutionEnvironment.createRemoteEnvironment(
            "127.0.0.1", Integer.parseInt(args[1]), args[2].split(",", -1));
    Cycle.run(args[0], (conf, topology) -> FlinkTopologies.submit(env, "laps", conf, topology));

    env.setParallelism(2).enableCheckpointing(500);
    OutputTag<Row> output =
        new OutputTag<>("default", Types.ROW_NAMED(new String[] {"n"}, Types.LONG));
    List<Row> rows =
        EmbeddedTopology.of("embedded", Map.of(), Topologies.delaying())
            .withInput(
                "numbers", EmbeddedSpout.of("log", new LogSpout()).addTo(env, Types.LONG), "n")
            .withOutput("last", output)
            .addTo(env)
            .get("last", output)
            .executeAndCollect(Cycle.EMBEDDED_NUMBERS);
    rows.forEach(row -> Cycle.note(args[0], "number " + row.getField("n")));
  }
}
