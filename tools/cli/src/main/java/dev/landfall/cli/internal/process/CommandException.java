package dev.landfall.cli.internal.process;

/** Bad input. The message names the cause and the remedy, and is all that the user sees. */
public final class CommandException extends RuntimeException {
  public static final int FAILED = 1;
  private static final int WRONG_USAGE = 2;
  private static final long serialVersionUID = 1L;

  private final int status;

  private CommandException(String message, int status) {
    super(message);
    this.status = status;
  }

  public static CommandException usage(String message) {
    return new CommandException(message, WRONG_USAGE);
  }

  /** The cause is not printed. It tells {@code check} whether this is a finding, and which. */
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
