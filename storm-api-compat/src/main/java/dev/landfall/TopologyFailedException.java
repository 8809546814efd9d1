package dev.landfall;

/** A topology ended by a fault. The message says where; the cause is what was thrown there. */
public final class TopologyFailedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Creates the exception for {@code cause}, thrown at the place that {@code message} names. */
  public TopologyFailedException(String message, Throwable cause) {
    super(message, cause);
  }
}
