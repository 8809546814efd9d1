package dev.landfall.internal.nimbus;

/** A call of Storm's API that Landfall does not offer. */
public final class Unsupported extends UnsupportedOperationException {
  private static final long serialVersionUID = 1L;

  public Unsupported(String call, String reason) {
    super("Landfall does not offer " + call + ". " + reason);
  }
}
