package dev.landfall.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Tuple;

/**
 * Emits up to two children for each input, and then acks the input or now and then fails it. A
 * joining bolt first holds inputs, and anchors its children to all of them.
 */
final class RandomBolt extends BaseRichBolt {
  private static final int MAX_HOPS = 4;
  private static final int JOINED = 3;

  private final boolean joins;
  private transient Oracle oracle;
  private transient OutputCollector out;
  private transient List<Integer> directTargets;
  private transient List<Tuple> held;
  private transient int task;

  RandomBolt(boolean joins) {
    this.joins = joins;
  }

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    oracle = Oracle.of(context);
    out = collector;
    directTargets = RandomTopology.directTargets(context);
    held = new ArrayList<>();
    task = context.getThisTaskId();
  }

  @Override
  public void execute(Tuple input) {
    held.add(input);
    oracle.received(task, input);
    // A flush stands for the bolt's own thread, which finishes a join that gets no more input.
    if (joins && held.size() < JOINED) {
      oracle.flushLater(task, this::finish);
    } else {
      finish();
    }
  }

  @Override
  public void cleanup() {
    held.clear();
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    RandomTopology.declare(declarer);
  }

  private void finish() {
    List<Tuple> inputs = List.copyOf(held);
    held.clear();
    int hops =
        inputs.stream().mapToInt(input -> input.getIntegerByField("hops")).max().orElse(MAX_HOPS);
    for (int children = hops < MAX_HOPS ? oracle.random.nextInt(3) : 0; children > 0; children--) {
      oracle.emit(
          oracle.rootsOf(inputs),
          hops + 1,
          directTargets,
          values -> out.emit(inputs, values),
          (target, values) -> out.emitDirect(target, RandomTopology.DIRECT_STREAM, inputs, values));
    }
    for (Tuple input : inputs) {
      if (oracle.random.nextDouble() < oracle.failRate) {
        oracle.boltFails(input);
        out.fail(input);
      } else {
        oracle.boltAcks(input);
        out.ack(input);
      }
    }
  }
}
