package dev.landfall.beam.internal.socket;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import org.apache.storm.shade.io.netty.handler.ipfilter.IpFilterRuleType;
import org.apache.storm.shade.io.netty.handler.ipfilter.IpSubnetFilterRule;

/**
 * One setting serves all machines, so it may name a subnet, in which each finds its own address.
 */
final class Addresses {
  private Addresses() {}

  /** Returns a host as it is, and for a subnet this machine's address in it. */
  static String resolve(String setting) throws IOException {
    if (!setting.contains("/")) {
      return setting;
    }
    IpSubnetFilterRule subnet = subnet(setting);
    return NetworkInterface.networkInterfaces()
        .flatMap(NetworkInterface::inetAddresses)
        .filter(address -> subnet.matches(new InetSocketAddress(address, 0)))
        .findFirst()
        .orElseThrow(() -> new IOException("This machine has no address in " + setting))
        .getHostAddress();
  }

  /** Throws unless the value of {@code key} has the form of a host or a subnet. */
  static String check(String key, String setting) {
    try {
      if (setting.contains("/")) {
        subnet(setting);
      }
      return setting;
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "%s is \"%s\". Give it a host, or a subnet such as 10.0.0.0/24.".formatted(key, setting),
          e);
    }
  }

  private static IpSubnetFilterRule subnet(String setting) {
    String[] parts = setting.split("/", 2);
    return new IpSubnetFilterRule(parts[0], Integer.parseInt(parts[1]), IpFilterRuleType.ACCEPT);
  }
}
