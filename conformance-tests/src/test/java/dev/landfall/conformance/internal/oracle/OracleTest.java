package dev.landfall.conformance.internal.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.engines.Engines;
import dev.landfall.conformance.internal.harness.EnginePool;
import dev.landfall.conformance.internal.harness.Settings;
import dev.landfall.conformance.internal.requests.Request;
import dev.landfall.conformance.internal.trace.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.storm.LocalCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class OracleTest {
  @Test
  void theOraclesLocalClusterIsStormServers(@TempDir Path directory) throws IOException {
    var settings =
        new Settings(
            key -> Optional.of(directory.toString()).filter(value -> key.endsWith("directory")));
    try (var clusters = new EnginePool(settings)) {
      Trace trace =
          clusters
              .get(Engines.ORACLE)
              .run(
                  run ->
                      run.journal()
                          .note(
                              "source",
                              run.process().call(Request.sourceOf(LocalCluster.class.getName()))));
      assertThat(trace.fact("source")).endsWith("/lib/oracle/storm-server-2.8.3.jar");
    }
  }
}
