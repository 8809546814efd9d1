package dev.landfall.internal.state;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.StatefulWindowedBoltExecutor;
import org.apache.storm.tuple.TupleImpl;

/**
 * Storm's windows store tuples, and keys that name a source task. These serializers write such a
 * task as a component and an index, since its id may shift.
 */
final class WindowSerializers {
  private static final String TASK_STREAM =
      StatefulWindowedBoltExecutor.class.getName() + "$TaskStream";

  private record Source(int task, GlobalStreamId stream) {}

  private final TopologyContext context;

  private WindowSerializers(TopologyContext context) {
    this.context = context;
  }

  static void addTo(Kryo kryo, TopologyContext context) {
    WindowSerializers serializers = new WindowSerializers(context);
    kryo.addDefaultSerializer(TupleImpl.class, serializers.new OfTuple());
    try {
      Class<?> type = Class.forName(TASK_STREAM);
      kryo.addDefaultSerializer(type, serializers.new OfTaskStream(type));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This Storm keeps a window's state in another way", e);
    }
  }

  private void writeSource(Output output, int task, GlobalStreamId stream) {
    output.writeString(stream.get_componentId());
    output.writeString(stream.get_streamId());
    output.writeInt(context.getComponentTasks(stream.get_componentId()).indexOf(task));
  }

  /** A task that is gone gets a negative id, which no other has. */
  private Source readSource(Input input) {
    GlobalStreamId stream = new GlobalStreamId(input.readString(), input.readString());
    List<Integer> tasks = context.getComponentTasks(stream.get_componentId());
    int index = input.readInt();
    return new Source(
        index >= 0 && index < tasks.size() ? tasks.get(index) : -2 - Math.abs(index), stream);
  }

  /** A stored tuple has been acked, so its anchors are left out. */
  private final class OfTuple extends Serializer<TupleImpl> {
    @Override
    public void write(Kryo kryo, Output output, TupleImpl tuple) {
      writeSource(output, tuple.getSourceTask(), tuple.getSourceGlobalStreamId());
      kryo.writeObject(output, new ArrayList<>(tuple.getValues()));
    }

    @Override
    public TupleImpl read(Kryo kryo, Input input, Class<? extends TupleImpl> type) {
      Source source = readSource(input);
      List<?> values = kryo.readObject(input, ArrayList.class);
      return new TupleImpl(
          context,
          new ArrayList<>(values),
          source.stream().get_componentId(),
          source.task(),
          source.stream().get_streamId());
    }
  }

  private final class OfTaskStream extends Serializer<Object> {
    private final Field task;
    private final Field stream;
    private final Constructor<?> constructor;

    OfTaskStream(Class<?> type) throws ReflectiveOperationException {
      task = type.getDeclaredField("sourceTask");
      stream = type.getDeclaredField("streamId");
      constructor = type.getDeclaredConstructor(int.class, GlobalStreamId.class);
      AccessibleObject.setAccessible(new AccessibleObject[] {task, stream, constructor}, true);
    }

    @Override
    public void write(Kryo kryo, Output output, Object key) {
      try {
        writeSource(output, task.getInt(key), (GlobalStreamId) stream.get(key));
      } catch (IllegalAccessException e) {
        throw new KryoException(e);
      }
    }

    @Override
    public Object read(Kryo kryo, Input input, Class<?> type) {
      Source source = readSource(input);
      try {
        return constructor.newInstance(source.task(), source.stream());
      } catch (ReflectiveOperationException e) {
        throw new KryoException(e);
      }
    }
  }
}
