package dev.landfall.internal.transport;

import java.util.List;
import java.util.Map;
import org.apache.storm.serialization.KryoTupleDeserializer;
import org.apache.storm.serialization.KryoTupleSerializer;
import org.apache.storm.task.GeneralTopologyContext;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.MessageId;
import org.apache.storm.tuple.TupleImpl;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** Takes an anchored tuple of a word and a count to bytes and back, as between two workers. */
@State(Scope.Thread)
@OperationsPerInvocation(CodecBenchmark.TUPLES)
public class CodecBenchmark {
  static final int TUPLES = 1024;

  private final Map<String, Object> conf = Utils.readDefaultConfig();
  private final List<Object> values = new Values("word1234", 56789L);
  private final ValuesCodec codec = new ValuesCodec(conf);

  private GeneralTopologyContext context;
  private KryoTupleSerializer serializer;
  private KryoTupleDeserializer deserializer;

  @Setup
  public void setUpStorm() {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("from", new TestWordSpout());
    context =
        new GeneralTopologyContext(
            builder.createTopology(), conf, Map.of(1, "from"), Map.of(), Map.of(), "id");
    serializer = new KryoTupleSerializer(conf, context);
    deserializer = new KryoTupleDeserializer(conf, context);
  }

  @Benchmark
  public void landfall(Blackhole received) {
    TupleBatch batch = new TupleBatch(false, false, TUPLES, true);
    for (int i = 0; i < TUPLES; i++) {
      batch.add(1, 0, null, codec.write(values, false));
      batch.anchor(i, i);
    }
    TupleBatch.Reader reader = TupleBatch.decode(batch.encode(), false, false).readerFor(2, codec);
    while (reader.hasNext()) {
      received.consume(reader.next());
    }
  }

  @Benchmark
  public void storm(Blackhole received) {
    for (int i = 0; i < TUPLES; i++) {
      TupleImpl tuple =
          new TupleImpl(context, values, "from", 1, "default", MessageId.makeRootId(i, i));
      received.consume(deserializer.deserialize(serializer.serialize(tuple)));
    }
  }
}
