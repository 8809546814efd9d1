package dev.landfall.conformance.internal.oracle;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.storm.Config;
import org.apache.storm.DaemonConfig;
import org.apache.storm.LocalCluster;
import org.apache.storm.LocalDRPC;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.DRPCClient;
import org.apache.storm.utils.NimbusClient;

/**
 * Runs a main class on real Storm, which is called the oracle because engines are compared with it.
 * It does what {@code storm local} does, on loopback only and with more slots. Its arguments are
 * the time to live and the main class.
 */
public final class OracleMain {
  private static final int SLOTS = 32;

  private OracleMain() {}

  /** Runs the main class against a local cluster, then ends the process. */
  public static void main(String[] args) {
    int status = 1;
    try {
      requireRealStorm();
      TimerGuard.install();
      startCluster(new LoopbackZooKeeper(Files.createTempDirectory("zookeeper")).port());
      var unused = new DRPCClient.LocalOverride(new LocalDRPC());
      Class.forName(args[1]).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
      TimeUnit.SECONDS.sleep(Long.parseLong(args[0]));
      status = 0;
    } catch (Exception e) {
      e.printStackTrace(System.err);
    } finally {
      // Closing the cluster would remove its override while the supervisor can still dial Nimbus.
      Runtime.getRuntime().halt(status);
    }
  }

  private static void requireRealStorm() {
    String source =
        LocalCluster.class.getProtectionDomain().getCodeSource().getLocation().getPath();
    if (!source.matches(".*/storm-server-[^/]*\\.jar")) {
      throw new IllegalStateException(
          "The oracle's LocalCluster is not storm-server's: it came from " + source);
    }
  }

  private static void startCluster(long zooKeeperPort) throws Exception {
    // The cluster installs its override only after its supervisor has started. Until then, this one
    // keeps the supervisor from dialling the default Nimbus address.
    overrideNimbus(
        (proxy, method, arguments) -> {
          throw new TException("The local cluster is still starting");
        });
    String loopback = InetAddress.getLoopbackAddress().getHostAddress();
    LocalCluster cluster =
        new LocalCluster.Builder()
            .withSupervisors(1)
            .withPortsPerSupervisor(SLOTS)
            .withDaemonConf(Config.STORM_ZOOKEEPER_SERVERS, List.of(loopback))
            .withDaemonConf(Config.STORM_ZOOKEEPER_PORT, zooKeeperPort)
            .withDaemonConf(
                DaemonConfig.STORM_METRIC_STORE_CLASS,
                "org.apache.storm.metricstore.NoOpMetricStore")
            .withDaemonConf(Config.SUPERVISOR_WORKER_SHUTDOWN_SLEEP_SECS, 1)
            .withDaemonConf(DaemonConfig.NIMBUS_BLOBSTORE, UnsweptBlobStore.class.getName())
            .withDaemonConf(Config.TASK_REFRESH_POLL_SECS, 1)
            .withDaemonConf(Config.EXECUTOR_METRICS_FREQUENCY_SECS, 2)
            // Idle bolts poll, and dozens of them at Storm's default rate would fill a core.
            .withDaemonConf(Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL2_COUNT, 0)
            .withDaemonConf(Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL3_SLEEP_MILLIS, 10)
            .build();
    // The local cluster refuses the calls for blobs, though its Nimbus can answer them.
    overrideNimbus(
        (proxy, method, arguments) -> {
          boolean isForBlobs = method.getName().matches(".*Blob.*|createStateInZookeeper");
          try {
            return method.invoke(isForBlobs ? cluster.getNimbus() : cluster, arguments);
          } catch (InvocationTargetException e) {
            throw e.getTargetException();
          }
        });
  }

  private static void overrideNimbus(InvocationHandler calls) {
    var unused =
        new NimbusClient.LocalOverride(
            (Nimbus.Iface)
                Proxy.newProxyInstance(
                    Nimbus.class.getClassLoader(), new Class<?>[] {Nimbus.Iface.class}, calls));
  }
}
