package org.library;

import org.absent.Codec;

/** The version in the application's jar, which lacks the package org.absent. */
public final class Lib {
  static {
    try {
      new Codec.Probed();
    } catch (NoClassDefFoundError expected) {
      // It does without.
    }
  }

  public static void store(boolean isCompressed) {
    if (isCompressed) {
      new Codec();
    }
  }

  public static void connect() {
    new Codec.Required();
  }

  public static void drain(Sink sink) {
    sink.write();
    sink.flush();
  }

  public static void tune(boolean isEager) {
    if (isEager) {
      Knobs.turn();
    }
  }

  public interface Sink {
    void write();

    void flush();

    void neverCalled();
  }
}

final class Knobs {
  static void turn() {}
}
