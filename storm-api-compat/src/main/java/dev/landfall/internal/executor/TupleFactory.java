package dev.landfall.internal.executor;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.transport.TupleBatch;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.task.GeneralTopologyContext;
import org.apache.storm.tuple.MessageId;
import org.apache.storm.tuple.TupleImpl;
import org.jspecify.annotations.Nullable;

/**
 * Makes the tuples that one executor's bolts get. Kryo picks a serializer by the exact class, so
 * each is a plain {@link TupleImpl}, with a plain {@link MessageId} and map.
 */
final class TupleFactory {
  private final Template template;
  private Long lastRoot = 0L;

  TupleFactory(GeneralTopologyContext context) {
    template = new Template(context);
  }

  TupleImpl make(InStream stream, int source, List<Object> values, MessageId id) {
    if (!template.isLocal) {
      return new TupleImpl(template.context, values, stream.component(), source, stream.id(), id);
    }
    template.stream = stream;
    template.source = source;
    template.values = Collections.unmodifiableList(values);
    template.id = id;
    return new TupleImpl(template);
  }

  /**
   * The root of the latest tuple. A bolt mostly anchors to that tuple and acks it, and looking this
   * up in a map is quicker than walking the map. Any thread may call it, since it is only a guess.
   */
  Long lastRoot() {
    return lastRoot;
  }

  /** Returns the anchors of the tuple that {@code reader} is at. */
  MessageId anchorsOf(TupleBatch.Reader reader) {
    if (reader.anchorCount() == 0) {
      return MessageId.makeUnanchored();
    }
    // Most tuples are in one tree, and the default table would be the largest part of them.
    Map<Long, Long> edges = reader.anchorCount() == 1 ? new HashMap<>(1, 1) : new HashMap<>();
    if (lastRoot != reader.root(0)) {
      lastRoot = reader.root(0);
    }
    edges.put(lastRoot, reader.edge(0));
    for (int anchor = 1; anchor < reader.anchorCount(); anchor++) {
      edges.merge(reader.root(anchor), reader.edge(anchor), (a, b) -> a ^ b);
    }
    return MessageId.makeId(edges);
  }

  /**
   * What Storm's copy constructor reads. Its other constructor would count the values again in
   * local mode, though Storm does that only in the emit and the sender may have changed them since.
   */
  private static final class Template extends TupleImpl {
    private static final GeneralTopologyContext UNCHECKED =
        new GeneralTopologyContext(
            null, Map.of(Config.STORM_CLUSTER_MODE, "distributed"), null, null, null, null);

    final GeneralTopologyContext context;
    final boolean isLocal;
    @Nullable InStream stream;
    int source;
    List<Object> values = List.of();
    MessageId id = MessageId.makeUnanchored();

    Template(GeneralTopologyContext context) {
      super(UNCHECKED, List.of(), "", 0, "");
      this.context = context;
      isLocal = context.doSanityCheck();
    }

    @Override
    public List<Object> getValues() {
      return values;
    }

    @Override
    public int getSourceTask() {
      return source;
    }

    @Override
    public String getSourceComponent() {
      return requireNonNull(stream).component();
    }

    @Override
    public String getSourceStreamId() {
      return requireNonNull(stream).id();
    }

    @Override
    public MessageId getMessageId() {
      return id;
    }

    @Override
    public GeneralTopologyContext getContext() {
      return context;
    }
  }
}
