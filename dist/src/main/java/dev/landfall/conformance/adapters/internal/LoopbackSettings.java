package dev.landfall.conformance.adapters.internal;

import java.util.Map;

/** The settings that keep the native programs' MiniCluster on loopback. */
final class LoopbackSettings {
  static final Map<String, String> FLINK =
      Map.of(
          "jobmanager.bind-host",
          "127.0.0.1",
          "taskmanager.bind-host",
          "127.0.0.1",
          "taskmanager.host",
          "127.0.0.1",
          "rest.bind-address",
          "127.0.0.1",
          "rest.address",
          "127.0.0.1");

  private LoopbackSettings() {}
}
