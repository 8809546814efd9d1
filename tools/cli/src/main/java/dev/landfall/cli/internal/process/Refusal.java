package dev.landfall.cli.internal.process;

/** Bad input. The message names the cause and the remedy, and is all that the user sees. */
public final class Refusal extends RuntimeException {
  public static final int FAILED = 1;
  private static final int WRONG_USAGE = 2;
  private static final long serialVersionUID = 1L;

  private final int status;

  private Refusal(String message, int status) {
    super(message);
    this.status = status;
  }

  public static Refusal usage(String message) {
    return new Refusal(message, WRONG_USAGE);
  }

  /** The cause is not printed. It tells {@code check} whether this is a finding, and which. */
  public static Refusal usage(String message, Throwable cause) {
    Refusal refusal = usage(message);
    refusal.initCause(cause);
    return refusal;
  }

  public static Refusal failure(String message) {
    return new Refusal(message, FAILED);
  }

  public int status() {
    return status;
  }

  public void print() {
    System.err.println("landfall: " + getMessage());
  }
}
