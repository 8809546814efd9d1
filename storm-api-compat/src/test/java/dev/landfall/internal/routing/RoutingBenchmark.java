package dev.landfall.internal.routing;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.storm.Thrift;
import org.apache.storm.daemon.GrouperFactory;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.grouping.ShuffleGrouping;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Chooses one of twelve tasks, and builds the list that an emit returns. */
@State(Scope.Thread)
public class RoutingBenchmark {
  private static final List<Integer> TASKS = IntStream.rangeClosed(1, 12).boxed().toList();
  private static final List<String> FIELDS = List.of("word");

  @Param({"fields", "shuffle"})
  public String grouping;

  private final Values[] tuples =
      IntStream.range(0, 1024).mapToObj(i -> new Values("word" + i)).toArray(Values[]::new);
  private int next;
  private Router router;
  private CustomStreamGrouping grouper;

  @Setup
  public void bind() {
    GlobalStreamId stream = new GlobalStreamId("from", "default");
    if (grouping.equals("fields")) {
      router =
          new Grouping.ByFields(FIELDS)
              .bind(new Binding(stream, FIELDS, "to", TASKS, null, new Random(1)));
      grouper =
          new GrouperFactory.FieldsGrouper(
              new Fields(FIELDS), Thrift.prepareFieldsGrouping(FIELDS));
    } else {
      router = new RoundRobinRouter(TASKS, new Random(1), System::nanoTime);
      grouper = new ShuffleGrouping();
    }
    grouper.prepare(null, stream, TASKS);
  }

  @Benchmark
  public List<Integer> landfall() {
    List<Integer> chosen = new ArrayList<>(1);
    router.choose(0, nextTuple(), chosen);
    return chosen;
  }

  @Benchmark
  public List<Integer> storm() {
    return new ArrayList<>(grouper.chooseTasks(0, nextTuple()));
  }

  private Values nextTuple() {
    return tuples[next++ & (tuples.length - 1)];
  }
}
