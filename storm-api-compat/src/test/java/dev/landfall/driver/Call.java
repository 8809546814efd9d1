package dev.landfall.driver;

import java.time.Duration;
import org.apache.storm.tuple.Tuple;

/**
 * One call of a spout or bolt.
 *
 * @param time since the driver was made
 * @param copy counts the task's copies from 0
 * @param argument the collector for OPEN, the tuple for EXECUTE, the message id for ACK and FAIL
 */
public record Call(Duration time, int task, int copy, Method method, Object argument) {
  /** OPEN and CLOSE also stand for a bolt's {@code prepare} and {@code cleanup}. */
  public enum Method {
    OPEN,
    ACTIVATE,
    DEACTIVATE,
    NEXT_TUPLE,
    ACK,
    FAIL,
    EXECUTE,
    CLOSE
  }

  /** The first value of an executed tuple, or else the argument. */
  public Object value() {
    return argument instanceof Tuple tuple ? tuple.getValue(0) : argument;
  }
}
