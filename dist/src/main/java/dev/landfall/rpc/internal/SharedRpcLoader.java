package dev.landfall.rpc.internal;

import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.runtime.rpc.AddressResolution;
import org.apache.flink.runtime.rpc.RpcSystem;
import org.apache.flink.runtime.rpc.RpcSystemLoader;
import org.apache.flink.runtime.rpc.pekko.PekkoRpcSystemLoader;
import org.jspecify.annotations.Nullable;

/**
 * Loads Flink's RPC system once for all MiniClusters of a JVM, in the folder that the system
 * property {@code landfall.scratch} names. Flink would unpack and load Pekko anew for each
 * MiniCluster, which takes most of the time that a start needs.
 */
public final class SharedRpcLoader implements RpcSystemLoader {
  private static @Nullable RpcSystem shared;

  /** Flink takes the loader with the lowest priority, and its own loader has 0. */
  @Override
  public int getLoadPriority() {
    return -1;
  }

  @Override
  public RpcSystem loadRpcSystem(Configuration unused) {
    return shared();
  }

  private static synchronized RpcSystem shared() {
    if (shared == null) {
      Configuration conf =
          new Configuration().set(CoreOptions.TMP_DIRS, System.getProperty("landfall.scratch"));
      shared = new Unclosed(new PekkoRpcSystemLoader().loadRpcSystem(conf));
    }
    return shared;
  }

  private record Unclosed(RpcSystem system) implements RpcSystem {
    @Override
    public RpcServiceBuilder localServiceBuilder(Configuration conf) {
      return system.localServiceBuilder(conf);
    }

    @Override
    public RpcServiceBuilder remoteServiceBuilder(
        Configuration conf, @Nullable String address, String ports) {
      return system.remoteServiceBuilder(conf, address, ports);
    }

    @Override
    public String getRpcUrl(
        String host, int port, String endpoint, AddressResolution resolution, Configuration conf)
        throws UnknownHostException {
      return system.getRpcUrl(host, port, endpoint, resolution, conf);
    }

    @Override
    public InetSocketAddress getInetSocketAddressFromRpcUrl(String url) throws Exception {
      return system.getInetSocketAddressFromRpcUrl(url);
    }

    @Override
    public long getMaximumMessageSizeInBytes(Configuration conf) {
      return system.getMaximumMessageSizeInBytes(conf);
    }
  }
}
