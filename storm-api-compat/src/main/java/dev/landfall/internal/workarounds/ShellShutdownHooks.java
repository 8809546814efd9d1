package dev.landfall.internal.workarounds;

import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Each of Storm's shell components leaves a shutdown hook for its heartbeat thread. In a JVM that
 * outlives the topology, that hook would keep the topology's class loader.
 */
public final class ShellShutdownHooks {
  private static final Logger LOG = LoggerFactory.getLogger(ShellShutdownHooks.class);
  private static final String NAME = "DelayedShutdownHook-for-java.util.concurrent.Scheduled";

  private ShellShutdownHooks() {}

  /** The JDK lists no hooks, so this needs {@code java.lang} open, as Flink's default has it. */
  public static void remove(ClassLoader loader) {
    try {
      Class<?> registry = Class.forName("java.lang.ApplicationShutdownHooks");
      Field field = registry.getDeclaredField("hooks");
      field.setAccessible(true);
      synchronized (registry) {
        // It is null once the JVM is exiting.
        if (field.get(null) instanceof Map<?, ?> hooks) {
          for (Object each : List.copyOf(hooks.keySet())) {
            if (each instanceof Thread hook
                && hook.getName().startsWith(NAME)
                && loader.equals(hook.getContextClassLoader())) {
              Runtime.getRuntime().removeShutdownHook(hook);
            }
          }
        }
      }
    } catch (ReflectiveOperationException | InaccessibleObjectException e) {
      LOG.warn(
          "If the topology had shell components, its classes stay loaded. Start TaskManagers with --add-opens=java.base/java.lang=ALL-UNNAMED. {}",
          e.toString());
    }
  }
}
