package dev.landfall.internal.executor;

import dev.landfall.internal.stats.Counts;
import dev.landfall.internal.transport.TupleBatch;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.task.GeneralTopologyContext;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.MessageId;
import org.apache.storm.tuple.TupleImpl;
import org.jspecify.annotations.Nullable;

/**
 * The tuple that a bolt gets. It is a {@link TupleImpl}, as code written for Storm may assume, but
 * builds the map of its anchors only when asked or when it is in several trees.
 */
final class InputTuple extends TupleImpl {
  /** Spares each tuple the local-mode checks of its superclass; the emit has made them. */
  private static final GeneralTopologyContext UNCHECKED =
      new GeneralTopologyContext(
          null, Map.of(Config.STORM_CLUSTER_MODE, "distributed"), null, null, null, null);

  /** For the superclass, which would otherwise allocate a map that nothing reads. */
  private static final MessageId UNUSED = MessageId.makeId(Map.of());

  private final InStream stream;

  /** The root of the tuple's only tree; 0 if it has none or several. */
  private long root;

  private long edge;
  private @Nullable MessageId messageId;

  InputTuple(InStream stream, int source, List<Object> values) {
    super(UNCHECKED, values, stream.component(), source, stream.id(), UNUSED);
    this.stream = stream;
  }

  void takeAnchors(TupleBatch.Reader reader) {
    if (reader.anchorCount() == 1) {
      root = reader.root(0);
      edge = reader.edge(0);
    } else if (reader.anchorCount() > 1) {
      Map<Long, Long> edges = new HashMap<>();
      for (int anchor = 0; anchor < reader.anchorCount(); anchor++) {
        edges.merge(reader.root(anchor), reader.edge(anchor), (a, b) -> a ^ b);
      }
      messageId = MessageId.makeId(edges);
    }
  }

  boolean isInOneTree() {
    return root != 0;
  }

  long root() {
    return root;
  }

  long edge() {
    return edge;
  }

  Counts counts() {
    return stream.counts();
  }

  @Override
  public MessageId getMessageId() {
    if (messageId == null) {
      messageId = isInOneTree() ? MessageId.makeRootId(root, edge) : MessageId.makeUnanchored();
    }
    return messageId;
  }

  @Override
  public List<Object> getValues() {
    return stream.context().doSanityCheck()
        ? Collections.unmodifiableList(super.getValues())
        : super.getValues();
  }

  @Override
  public Fields getFields() {
    return stream.fields();
  }

  @Override
  public GeneralTopologyContext getContext() {
    return stream.context();
  }

  @Override
  public String toString() {
    return new TupleImpl(this).toString();
  }
}
