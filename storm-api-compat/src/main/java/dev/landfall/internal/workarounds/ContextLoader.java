package dev.landfall.internal.workarounds;

/** Keeps an engine's class loader from user code, and the user's from the engine. */
public final class ContextLoader implements AutoCloseable {
  private final ClassLoader previous = Thread.currentThread().getContextClassLoader();

  /** Makes {@code loader} this thread's context loader until {@link #close}. */
  public ContextLoader(ClassLoader loader) {
    Thread.currentThread().setContextClassLoader(loader);
  }

  @Override
  public void close() {
    Thread.currentThread().setContextClassLoader(previous);
  }
}
