package dev.landfall.cli.internal.process;

/**
 * Ends a command with an exit status and one message, which names the cause and the remedy. The
 * user sees no stack trace.
 */
public final class CommandException extends RuntimeException {
  public static final int FAILED = 1;
  public static final int WRONG_USAGE = 2;
  private static final long serialVersionUID = 1L;

  private final int status;

  private CommandException(String message, int status) {
    super(message);
    this.status = status;
  }

  public static CommandException usage(String message) {
    return new CommandException(message, WRONG_USAGE);
  }

  /**
   * The cause is not printed. {@code check} reads it to decide whether to report a finding, and
   * which.
   */
  public static CommandException usage(String message, Throwable cause) {
    CommandException refusal = usage(message);
    refusal.initCause(cause);
    return refusal;
  }

  public static CommandException failure(String message) {
    return new CommandException(message, FAILED);
  }

  public int status() {
    return status;
  }

  public void print() {
    System.err.println("landfall: " + getMessage());
  }
}
