package dev.landfall.localcluster.internal;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.storm.task.GeneralTopologyContext;
import org.apache.storm.testing.MkTupleParam;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.TupleImpl;
import org.apache.storm.utils.Utils;

/** Tuples for calling a bolt directly. */
public final class TestTuples {
  private static final int TASK = 1;

  private TestTuples() {}

  public static Tuple of(List<Object> values, MkTupleParam param) {
    String component = Objects.requireNonNullElse(param.getComponent(), "component");
    String stream = Objects.requireNonNullElse(param.getStream(), Utils.DEFAULT_STREAM_ID);
    Fields fields =
        new Fields(
            Objects.requireNonNullElseGet(
                param.getFields(),
                () -> IntStream.rangeClosed(1, values.size()).mapToObj(n -> "field" + n).toList()));
    GeneralTopologyContext context =
        new GeneralTopologyContext(
            null,
            Utils.readStormConfig(),
            Map.of(TASK, component),
            Map.of(component, List.of(TASK)),
            Map.of(component, Map.of(stream, fields)),
            "test-storm-id");
    return new TupleImpl(context, values, component, TASK, stream);
  }
}
