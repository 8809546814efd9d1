package dev.landfall.internal.state;

/** A savepoint cannot be used. The message names the cause and the remedy. */
public final class SavepointException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  public SavepointException(String message) {
    super(message);
  }
}
