package dev.landfall.cluster.internal.job;

import dev.landfall.internal.nimbus.ThriftCodec;
import java.util.List;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;

/**
 * A call of Nimbus or its answer, in the bytes of {@link ThriftCodec}. Releases exchange it, so its
 * name and form must stay.
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing compares calls.
public record Call(byte[] bytes) implements CoordinationRequest, CoordinationResponse {
  /**
   * The uids of the operator whose coordinator takes calls, by the version of the job, the latest
   * first. Each has another, since Flink ties an operator's saved state to its parallelism.
   */
  public static final List<String> OPERATORS = List.of("landfall-2", "landfall");

  /** Returns the uid of the source before such an operator. Clients know a topology's job by it. */
  public static String sourceOf(String operator) {
    return "start of " + operator;
  }
}
