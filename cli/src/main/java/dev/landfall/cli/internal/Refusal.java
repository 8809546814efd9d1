package dev.landfall.cli.internal;

/** Bad input. The message names the cause and the remedy, and is all that the user sees. */
final class Refusal extends RuntimeException {
  static final int FAILED = 1;
  private static final int WRONG_USAGE = 2;
  private static final long serialVersionUID = 1L;

  private final int status;

  private Refusal(String message, int status) {
    super(message);
    this.status = status;
  }

  static Refusal usage(String message) {
    return new Refusal(message, WRONG_USAGE);
  }

  static Refusal failure(String message) {
    return new Refusal(message, FAILED);
  }

  int status() {
    return status;
  }

  void print() {
    System.err.println("landfall: " + getMessage());
  }
}
