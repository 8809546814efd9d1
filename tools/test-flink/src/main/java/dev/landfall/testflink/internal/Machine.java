package dev.landfall.testflink.internal;

import java.util.List;

/**
 * Where a process of the cluster runs.
 *
 * @param prefix what goes before each command, such as {@code ip netns exec NAME}
 * @param host the address at which the other processes reach this machine
 */
public record Machine(List<String> prefix, String host) {
  public static final Machine LOOPBACK = new Machine(List.of(), "127.0.0.1");
}
