package dev.landfall.cluster.internal.job;

import dev.landfall.cluster.internal.control.ThriftCodec;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;

/**
 * A call of Nimbus or its answer, in the bytes of {@link ThriftCodec}. Releases exchange it, so its
 * name and form must stay.
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing compares calls.
public record Call(byte[] bytes) implements CoordinationRequest, CoordinationResponse {
  /** The uid and the name of the operator whose coordinator takes calls. */
  public static final String OPERATOR = "landfall";

  /** Returns the uid of the source before such an operator. Clients know a topology's job by it. */
  public static String sourceOf(String operator) {
    return "start of " + operator;
  }
}
