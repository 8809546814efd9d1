package dev.landfall.internal.link;

/** Starts the threads at both ends of the links. */
public final class Daemons {
  private Daemons() {}

  public static Thread start(String name, Runnable work) {
    Thread thread = new Thread(work, "landfall-" + name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
