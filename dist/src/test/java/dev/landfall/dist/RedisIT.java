package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.EnginePool;
import dev.landfall.conformance.internal.harness.Ports;
import dev.landfall.conformance.internal.trace.Event;
import dev.landfall.conformance.internal.trace.Trace;
import dev.landfall.dist.programs.StoredWindow;
import dev.landfall.dist.programs.Summing;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A stateful bolt and a persistent window with storm-redis. It needs redis-server on the path. */
@Tag("full")
class RedisIT {
  @Test
  void stateGoesFromStormToEachBackendAndBack(@TempDir Path folder) throws Exception {
    int port = Ports.free();
    Map<String, Object> conf =
        Map.of(
            Config.TOPOLOGY_STATE_PROVIDER,
            "org.apache.storm.redis.state.RedisKeyValueStateProvider",
            Config.TOPOLOGY_STATE_PROVIDER_CONFIG,
            "{\"jedisPoolConfig\": {\"host\": \"127.0.0.1\", \"port\": %d, \"timeout\": 60000}}"
                .formatted(port),
            Config.TOPOLOGY_STATE_CHECKPOINT_INTERVAL,
            200);
    try (var redis =
            new Child(
                folder,
                List.of("redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""));
        EnginePool clusters =
            Connectors.clusters(
                folder,
                Connectors.jars(
                    "storm-redis",
                    "jedis",
                    "commons-pool2",
                    "jackson-",
                    "guava",
                    "failureaccess",
                    "gson",
                    "json-2",
                    "redis-authx",
                    "commons-lang",
                    "commons-codec"))) {
      redis.awaitOut("Ready to accept connections");
      int sum = 0;
      List<String> emitted = new ArrayList<>();
      for (String engine : List.of("storm", "flink", "beam", "storm")) {
        Trace trace =
            clusters
                .get(engine)
                .run(
                    run -> {
                      run.submit(StoredWindow.addTo(Summing.topology()), conf);
                      run.await(Summing.COUNT, "ack");
                      // An input is acked when the commit has reached Redis.
                      run.kill();
                      run.await(1, "close");
                    });
        assertThat(trace.fact("restored")).as("on " + engine).isEqualTo(Integer.toString(sum));
        sum += 45;
        List<Event> windows = trace.kind("window").events();
        assertThat(windows).as("windows on " + engine).hasSize(Summing.COUNT);
        for (int n = 0; n < Summing.COUNT; n++) {
          emitted.add(Integer.toString(n));
          assertThat(windows.get(n).details())
              .as("a window on " + engine)
              .isEqualTo(
                  emitted.subList(
                      Math.max(0, emitted.size() - StoredWindow.LENGTH), emitted.size()));
        }
      }
    }
  }
}
