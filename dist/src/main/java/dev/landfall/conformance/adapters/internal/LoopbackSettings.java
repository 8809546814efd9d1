package dev.landfall.conformance.adapters.internal;

import java.util.Map;

/** Keeps an embedded Flink off the network, and small. */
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
