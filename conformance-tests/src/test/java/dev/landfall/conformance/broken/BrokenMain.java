package dev.landfall.conformance.broken;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;

/** Puts a {@link Fault} between the application and Nimbus, then runs the application's main. */
public final class BrokenMain {
  private BrokenMain() {}

  public static void main(String[] args) throws Exception {
    Fault fault = Fault.valueOf(System.getProperty("broken.fault"));
    Nimbus.Iface real = NimbusClient.Builder.withConf(Utils.readStormConfig()).build().getClient();
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (method.getName().startsWith("submitTopology")) {
            fault.inject((StormTopology) arguments[3]);
          }
          try {
            return method.invoke(real, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    var unused =
        new NimbusClient.LocalOverride(
            (Nimbus.Iface)
                Proxy.newProxyInstance(
                    Nimbus.class.getClassLoader(), new Class<?>[] {Nimbus.Iface.class}, handler));
    Class.forName(System.getProperty("broken.main"))
        .getMethod("main", String[].class)
        .invoke(null, (Object) args);
  }
}
