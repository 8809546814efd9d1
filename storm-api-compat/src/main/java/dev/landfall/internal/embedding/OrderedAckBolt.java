package dev.landfall.internal.embedding;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.storm.ICredentialsListener;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;

/**
 * A bolt that stands alone in a native program. Its acks and fails queue behind its emits, and take
 * effect when the engine has those. So nothing that it emits before an ack is lost, anchored or
 * not.
 */
final class OrderedAckBolt implements IRichBolt, ICredentialsListener {
  /** Each tuple on it holds an ack or a fail, as a {@link Runnable}. */
  static final String ACK_STREAM = "landfall-verdicts";

  private static final long serialVersionUID = 1L;

  private final IRichBolt bolt;

  OrderedAckBolt(IRichBolt bolt) {
    this.bolt = bolt;
  }

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    bolt.prepare(
        conf,
        context,
        new OutputCollector(collector) {
          @Override
          public List<Integer> emit(
              String stream, @Nullable Collection<Tuple> anchors, List<Object> values) {
            return collector.emit(stream, values);
          }

          @Override
          public void emitDirect(
              int task, String stream, @Nullable Collection<Tuple> anchors, List<Object> values) {
            throw new UnsupportedOperationException(
                "emitDirect names a task, but this bolt stands alone. Emit the index as a value and apply the direct grouping, or embed the whole topology.");
          }

          @Override
          public void ack(Tuple input) {
            queue(() -> collector.ack(input));
          }

          @Override
          public void fail(Tuple input) {
            queue(() -> collector.fail(input));
          }

          private void queue(Runnable ackOrFail) {
            collector.emit(ACK_STREAM, new Values(ackOrFail));
          }
        });
  }

  @Override
  public void setCredentials(Map<String, String> credentials) {
    if (bolt instanceof ICredentialsListener listener) {
      listener.setCredentials(credentials);
    }
  }

  @Override
  public void execute(Tuple input) {
    bolt.execute(input);
  }

  @Override
  public void cleanup() {
    bolt.cleanup();
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    bolt.declareOutputFields(declarer);
    declarer.declareStream(ACK_STREAM, new Fields("verdict"));
  }

  @Override
  public @Nullable Map<String, Object> getComponentConfiguration() {
    return bolt.getComponentConfiguration();
  }
}
