package dev.landfall.conformance.internal.probe;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.Utils;

/** The streams that a probe declares. */
final class DeclaredStreams implements Serializable {
  private record Declared(String id, boolean direct, List<String> fields) implements Serializable {}

  private final List<Declared> declared = new ArrayList<>();

  /** Starts with the default stream, unless there are no fields for it. */
  DeclaredStreams(String... defaultFields) {
    if (defaultFields.length > 0) {
      add(Utils.DEFAULT_STREAM_ID, false, defaultFields);
    }
  }

  void add(String id, boolean direct, String... fields) {
    declared.add(new Declared(id, direct, List.of(fields)));
  }

  void declareTo(OutputFieldsDeclarer declarer) {
    declared.forEach(
        stream -> declarer.declareStream(stream.id, stream.direct, new Fields(stream.fields)));
  }
}
