package dev.landfall.driver;

import java.lang.reflect.Field;
import java.util.Map;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.utils.Utils;

/** Storm's checkpoint spout, paced by its calls and not by the real clock. */
public final class SteppedCheckpointSpout extends CheckpointSpout {
  private int calls;

  public static StormTopology in(StormTopology topology) {
    topology
        .get_spouts()
        .get(CHECKPOINT_COMPONENT_ID)
        .set_spout_object(
            ComponentObject.serialized_java(Utils.javaSerialize(new SteppedCheckpointSpout())));
    return topology;
  }

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
    super.open(conf, context, collector);
    Map.of("checkpointInterval", -1, "sleepInterval", 0)
        .forEach(
            (name, value) -> {
              try {
                Field field = CheckpointSpout.class.getDeclaredField(name);
                field.setAccessible(true);
                field.set(this, value);
              } catch (ReflectiveOperationException e) {
                throw new LinkageError(name, e);
              }
            });
  }

  @Override
  public void nextTuple() {
    if (++calls % 5 == 0) {
      super.nextTuple();
    }
  }
}
