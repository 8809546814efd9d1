package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.storm.Config;
import org.apache.storm.drpc.DRPCInvocationsClient;
import org.apache.storm.generated.DRPCRequest;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.DRPCClient;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * What the conformance rules leave out of {@code landfall drpc}: HTTP, its limits, and its address.
 */
@Tag("full")
@Execution(ExecutionMode.CONCURRENT)
class DrpcServerIT {
  @TempDir Path folder;

  @Test
  void httpHasStormsFormsAndStatusesWithinTheLimits() throws Exception {
    Path yaml = folder.resolve("storm.yaml");
    try (var server =
            ServerProcess.drpc(
                yaml, "drpc.worker.threads: 1\ndrpc.queue.size: 1\ndrpc.max_buffer_size: 1000");
        var spout = connect(yaml)) {
      assertThat(echoed(spout, server.send("GET", "/drpc/f/a+b%20%2F%C3%A4", "")))
          .isEqualTo("200 [a+b /ä]");
      assertThat(echoed(spout, server.send("GET", "/drpc/f", ""))).isEqualTo("200 []");
      assertThat(echoed(spout, server.send("POST", "/drpc/f", "潮\n"))).isEqualTo("200 [潮\n]");
      assertThat(text(server.send("POST", "/drpc/f", "x".repeat(1001))))
          .startsWith("413 ")
          .contains("drpc.max_buffer_size");
      assertThat(text(server.send("GET", "/other", ""))).startsWith("404 ");

      var failed = server.send("GET", "/drpc/f", "");
      String first = next(spout).get_request_id();
      var open = server.send("GET", "/drpc/f", "");
      next(spout);
      assertThat(text(server.send("GET", "/drpc/f", "")))
          .startsWith("503 ")
          .contains("The queue is full");
      spout.failRequest(first);
      assertThat(text(failed))
          .isEqualTo("400 {\"error\":\"FAILED_REQUEST\",\"errorMessage\":\"Request failed\"}");

      Map<String, Object> conf = confIn(yaml);
      try (var client =
          new DRPCClient(
              Utils.merge(conf, Map.of(Config.DRPC_MAX_BUFFER_SIZE, 1 << 20)),
              "127.0.0.1",
              (Integer) conf.get(Config.DRPC_PORT))) {
        assertThatExceptionOfType(TException.class)
            .isThrownBy(() -> client.execute("f", "x".repeat(2000)));
      }
      assertThat(
              new Child(folder, List.of("ss", "-Htlnp"))
                  .result()
                  .lines()
                  .filter(line -> line.contains("pid=" + server.child.pid() + ",")))
          .hasSize(3)
          .allMatch(line -> line.contains("127.0.0.1"));

      server.child.terminate();
      assertThat(text(open)).startsWith("503 ").contains("SERVER_SHUTDOWN");
    }
  }

  @Test
  void aRequestTimesOutAndASecondServerIsRefused() throws Exception {
    Path yaml = folder.resolve("storm.yaml");
    try (var server = ServerProcess.drpc(yaml, "drpc.request.timeout.secs: 1");
        Child second = Child.landfall(folder, "drpc", "--config", yaml)) {
      assertThat(text(server.send("GET", "/drpc/f", "")))
          .startsWith("504 ")
          .contains("SERVER_TIMEOUT");
      second.assertExits(1);
      assertThat(second.err())
          .contains("Cannot listen on 127.0.0.1", "drpc.invocations.port")
          .doesNotContain("\tat ");
    }
  }

  private static Map<String, Object> confIn(Path yaml) {
    return Utils.merge(Utils.readDefaultConfig(), Utils.findAndReadConfigFile(yaml.toString()));
  }

  private static DRPCInvocationsClient connect(Path yaml) throws TException {
    return new DRPCInvocationsClient(
        confIn(yaml), "127.0.0.1", (Integer) confIn(yaml).get(Config.DRPC_INVOCATIONS_PORT));
  }

  private static DRPCRequest next(DRPCInvocationsClient spout) {
    return await()
        .until(() -> spout.fetchRequest("f"), request -> !request.get_request_id().isEmpty());
  }

  private static String echoed(
      DRPCInvocationsClient spout, CompletableFuture<HttpResponse<String>> answer)
      throws TException {
    DRPCRequest request = next(spout);
    spout.result(request.get_request_id(), "[" + request.get_func_args() + "]");
    return text(answer);
  }

  private static String text(CompletableFuture<HttpResponse<String>> answer) {
    return answer.join().statusCode() + " " + answer.join().body();
  }
}
