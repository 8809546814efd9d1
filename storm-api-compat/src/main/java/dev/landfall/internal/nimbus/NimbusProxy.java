package dev.landfall.internal.nimbus;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import org.apache.storm.generated.Nimbus;

/**
 * Presents a {@link LocalNimbus} as the whole of Nimbus, refusing by name the calls that it lacks.
 */
final class NimbusProxy {
  private NimbusProxy() {}

  static Nimbus.Iface of(LocalNimbus nimbus) {
    return (Nimbus.Iface)
        Proxy.newProxyInstance(
            Nimbus.Iface.class.getClassLoader(),
            new Class<?>[] {Nimbus.Iface.class},
            (proxy, method, args) -> {
              try {
                return LocalNimbus.class
                    .getMethod(method.getName(), method.getParameterTypes())
                    .invoke(nimbus, args);
              } catch (NoSuchMethodException e) {
                throw new UnsupportedOperationException(
                    "Landfall does not offer Nimbus."
                        + method.getName()
                        + ". It can submit, list, describe, activate, deactivate and kill topologies.",
                    e);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
