package org.library;

/** A library as the application was built against it. */
public final class Lib {
  public static int limit;

  public static void removed(String text) {}

  public static void store(boolean isCompressed) {}

  public static void connect() {}

  public static void drain(Sink sink) {}

  public static void tune(boolean isEager) {}

  public interface Sink {
    void write();
  }

  public static final class Gone {
    public static void call() {}
  }
}
