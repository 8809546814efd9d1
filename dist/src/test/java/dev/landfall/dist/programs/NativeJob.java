package dev.landfall.dist.programs;

import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** An ordinary Flink job, whose operator happens to have the name of Landfall's own. */
public final class NativeJob {
  private NativeJob() {}

  public static void main(String[] args) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment().setParallelism(1);
    env.fromSequence(0, Long.MAX_VALUE)
        .map(
            n -> {
              Thread.sleep(100);
              return n;
            })
        .name("landfall");
    env.execute("native");
  }
}
