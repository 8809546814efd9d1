package dev.landfall.cli.internal.oldjars;

/**
 * A use of something that is not there.
 *
 * @param target the class or member that is missing
 * @param message names the class that needs it, and ends with the remedy
 * @param isCertain is false if the use depends on a condition in a library, which may never hold
 */
public record LinkError(Kind kind, String target, String message, boolean isCertain) {
  /** What is missing. */
  public enum Kind {
    CLASS,
    /** A class that only a library needs, and only under a condition. */
    OPTIONAL_CLASS,
    /** A class whose file is there, but cut short or garbled. */
    DAMAGED_CLASS,
    METHOD,
    FIELD,
    IMPLEMENTATION
  }

  LinkError(Kind kind, String target, String message) {
    this(kind, target, message, true);
  }

  LinkError asPossible(boolean isInLibrary) {
    return new LinkError(
        kind == Kind.CLASS && isInLibrary ? Kind.OPTIONAL_CLASS : kind, target, message, false);
  }
}
