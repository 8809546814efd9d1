package dev.landfall.flink.internal;

import java.io.Serializable;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;

/** Makes an operator with access to its mailbox. Each subtask has its own copy of the maker. */
public final class OperatorFactory<I, O> extends AbstractStreamOperatorFactory<O>
    implements OneInputStreamOperatorFactory<I, O> {
  private static final long serialVersionUID = 1L;

  public interface Maker<I, O> extends Serializable {
    OneInputStreamOperator<I, O> make(StreamOperatorParameters<O> parameters);
  }

  private final Class<?> type;
  private final Maker<I, O> maker;

  public OperatorFactory(Class<?> type, Maker<I, O> maker) {
    this.type = type;
    this.maker = maker;
  }

  @Override
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Flink's signature.
  public <T extends StreamOperator<O>> T createStreamOperator(
      StreamOperatorParameters<O> parameters) {
    return (T) maker.make(parameters);
  }

  @Override
  @SuppressWarnings("rawtypes") // Flink's signature.
  public Class<? extends StreamOperator> getStreamOperatorClass(ClassLoader loader) {
    return type.asSubclass(StreamOperator.class);
  }
}
