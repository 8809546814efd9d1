package dev.landfall.internal.transport;

import com.esotericsoftware.kryo.io.Output;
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
  private final Output bytes = new Output(0, -1);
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
    TupleBatch batch = new TupleBatch(false, TUPLES);
    bytes.reset();
    for (int i = 0; i < TUPLES; i++) {
      codec.write(values, bytes, false);
      batch.add(1, 0, null);
      batch.anchor(i, i);
    }
    TupleBatch.Reader reader =
        TupleBatch.decode(batch.encode(bytes.getBuffer(), bytes.position()), false)
            .readerFor(2, codec);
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
