package dev.landfall.conformance.broken;

import dev.landfall.conformance.internal.probe.ProbeGrouping;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.storm.Thrift;
import org.apache.storm.generated.Bolt;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.Grouping;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.testing.TestGlobalCount;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.Utils;

/** A deliberate mistake in routing, made by rewriting each topology on its way to real Storm. */
enum Fault {
  ABS_FOR_FLOOR_MOD {
    @Override
    void inject(StormTopology topology) {
      regroup(
          topology,
          (source, grouping) -> {
            if (!grouping.is_set_fields() || grouping.get_fields().isEmpty()) {
              return null;
            }
            var declared =
                new Fields(
                    Utils.getComponentCommon(topology, source.get_componentId())
                        .get_streams()
                        .get(source.get_streamId())
                        .get_output_fields());
            var key = new Fields(grouping.get_fields());
            return (targets, values) ->
                List.of(
                    targets.get(
                        Math.abs(
                            Arrays.deepHashCode(declared.select(key, values).toArray())
                                % targets.size())));
          });
    }
  },

  IDS_OFF_BY_ONE {
    @Override
    void inject(StormTopology topology) {
      var builder = new TopologyBuilder();
      builder.setBolt("hidden", new TestGlobalCount());
      topology.put_to_bolts("0", builder.createTopology().get_bolts().get("hidden"));
    }
  },

  LOST_BROADCAST_COPY {
    @Override
    void inject(StormTopology topology) {
      regroup(
          topology,
          (source, grouping) ->
              !grouping.is_set_all()
                  ? null
                  : (targets, values) ->
                      values.get(0).equals(17) ? targets.subList(1, targets.size()) : targets);
    }
  },

  REORDERED_STREAMS {
    @Override
    void inject(StormTopology topology) {
      List<Tuple> held = new ArrayList<>();
      topology
          .get_bolts()
          .values()
          .forEach(
              bolt ->
                  bolt.set_bolt_object(
                      wrap(
                          bolt.get_bolt_object(),
                          IRichBolt.class,
                          (target, method, args) -> {
                            if (!method.getName().equals("execute")) {
                              return method.invoke(target, args);
                            }
                            Tuple tuple = (Tuple) args[0];
                            if (tuple.getSourceStreamId().equals("default")) {
                              held.add(tuple);
                            } else {
                              target.execute(tuple);
                              held.forEach(target::execute);
                              held.clear();
                            }
                            return null;
                          })));
    }
  },

  DROPPED_FAIL {
    @Override
    void inject(StormTopology topology) {
      topology
          .get_spouts()
          .values()
          .forEach(
              spout ->
                  spout.set_spout_object(
                      wrap(
                          spout.get_spout_object(),
                          IRichSpout.class,
                          (target, method, args) ->
                              method.getName().equals("fail")
                                  ? null
                                  : method.invoke(target, args))));
    }
  };

  abstract void inject(StormTopology topology);

  private interface Interceptor<T> extends Serializable {
    Object call(T target, Method method, Object[] args) throws ReflectiveOperationException;
  }

  /** Replaces each grouping for which there is a replacement. */
  private static void regroup(
      StormTopology topology,
      BiFunction<GlobalStreamId, Grouping, ProbeGrouping.Choice> replacement) {
    for (Bolt bolt : topology.get_bolts().values()) {
      bolt.get_common()
          .get_inputs()
          .replaceAll(
              (source, grouping) -> {
                ProbeGrouping.Choice choice = replacement.apply(source, grouping);
                return choice == null
                    ? grouping
                    : Thrift.prepareCustomStreamGrouping(new ProbeGrouping(choice));
              });
    }
  }

  private static <T> ComponentObject wrap(
      ComponentObject component, Class<T> type, Interceptor<T> interceptor) {
    T target = Utils.javaDeserialize(component.get_serialized_java(), type);
    var handler =
        (InvocationHandler & Serializable)
            (proxy, method, args) -> interceptor.call(target, method, args);
    return ComponentObject.serialized_java(
        Utils.javaSerialize(
            Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler)));
  }
}
