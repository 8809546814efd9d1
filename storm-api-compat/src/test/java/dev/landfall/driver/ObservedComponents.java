package dev.landfall.driver;

import dev.landfall.driver.Call.Method;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.storm.generated.Bolt;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.SpoutSpec;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.ISpout;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.IBolt;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.Utils;

/** Wraps a topology's spouts and bolts, so that the driver sees each call and can make it throw. */
final class ObservedComponents {
  private ObservedComponents() {}

  static StormTopology wrap(StormTopology topology) {
    StormTopology copy = topology.deepCopy();
    for (SpoutSpec spec : copy.get_spouts().values()) {
      spec.set_spout_object(
          toThrift(
              new ObservedSpout((ISpout) Utils.getSetComponentObject(spec.get_spout_object()))));
    }
    for (Bolt spec : copy.get_bolts().values()) {
      spec.set_bolt_object(
          toThrift(new ObservedBolt((IBolt) Utils.getSetComponentObject(spec.get_bolt_object()))));
    }
    return copy;
  }

  private static ComponentObject toThrift(Object component) {
    return ComponentObject.serialized_java(Utils.javaSerialize(component));
  }

  private static final class ObservedSpout implements ISpout {
    private final ISpout spout;
    private transient BiConsumer<Method, Object> observer;

    ObservedSpout(ISpout spout) {
      this.spout = spout;
    }

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
      observer = TopologyTestDriver.of(context).observeNewCopy(context.getThisTaskId());
      observer.accept(Method.OPEN, out);
      spout.open(conf, context, out);
    }

    @Override
    public void activate() {
      observer.accept(Method.ACTIVATE, null);
      spout.activate();
    }

    @Override
    public void deactivate() {
      observer.accept(Method.DEACTIVATE, null);
      spout.deactivate();
    }

    @Override
    public void nextTuple() {
      observer.accept(Method.NEXT_TUPLE, null);
      spout.nextTuple();
    }

    @Override
    public void ack(Object messageId) {
      observer.accept(Method.ACK, messageId);
      spout.ack(messageId);
    }

    @Override
    public void fail(Object messageId) {
      observer.accept(Method.FAIL, messageId);
      spout.fail(messageId);
    }

    @Override
    public void close() {
      observer.accept(Method.CLOSE, null);
      spout.close();
    }
  }

  private static final class ObservedBolt implements IBolt {
    private final IBolt bolt;
    private transient BiConsumer<Method, Object> observer;

    ObservedBolt(IBolt bolt) {
      this.bolt = bolt;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      observer = TopologyTestDriver.of(context).observeNewCopy(context.getThisTaskId());
      observer.accept(Method.OPEN, out);
      bolt.prepare(conf, context, out);
    }

    @Override
    public void execute(Tuple input) {
      observer.accept(Method.EXECUTE, input);
      bolt.execute(input);
    }

    @Override
    public void cleanup() {
      observer.accept(Method.CLOSE, null);
      bolt.cleanup();
    }
  }
}
