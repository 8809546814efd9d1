package dev.landfall.conformance.internal.rules;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.DrpcServerProcess;
import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.harness.Waiting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.storm.drpc.DRPCInvocationsClient;
import org.apache.storm.generated.DRPCExceptionType;
import org.apache.storm.generated.DRPCExecutionException;
import org.apache.storm.generated.DRPCRequest;
import org.apache.storm.thrift.TException;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 14: the DRPC server, as Storm's own clients see it over Thrift. */
@Execution(ExecutionMode.CONCURRENT)
class DrpcServerRules {
  private static final int PATIENT = 600;

  @Rule(number = "14.5", title = "A DRPC server hands each request to one fetch of its function")
  void fetch(EngineUnderTest engine) throws TException {
    DrpcServerProcess server = engine.drpcServer(PATIENT);
    List<String> arguments = List.of("", "tide", "naïve 潮", "x".repeat(500_000));
    List<Future<String>> answers =
        arguments.stream().map(each -> server.ask("fetch", each)).toList();
    try (DRPCInvocationsClient spout = server.invocations()) {
      List<DRPCRequest> requests = new ArrayList<>();
      for (int i = 0; i < arguments.size(); i++) {
        requests.add(next(spout, "fetch"));
      }

      assertThat(spout.fetchRequest("fetch")).isEqualTo(new DRPCRequest("", ""));
      assertThat(spout.fetchRequest("never asked")).isEqualTo(new DRPCRequest("", ""));
      Collections.reverse(requests);
      for (DRPCRequest request : requests) {
        spout.result(request.get_request_id(), request.get_func_args() + "!");
      }
    }
    assertThat(answers)
        .map(Waiting::result)
        .isEqualTo(arguments.stream().map(each -> each + "!").toList());
  }

  @Rule(number = "14.6", title = "A DRPC server passes a failure on, and ignores an unknown id")
  void failures(EngineUnderTest engine) throws TException {
    DrpcServerProcess server = engine.drpcServer(PATIENT);
    try (DRPCInvocationsClient spout = server.invocations()) {
      Future<String> plain = server.ask("failures", "");
      String id = next(spout, "failures").get_request_id();
      spout.result("no such id", "stray");
      spout.failRequest("no such id");
      spout.failRequest(id);
      assertThat(Waiting.result(plain)).isEqualTo("FAILED_REQUEST Request failed");
      spout.result(id, "late");

      Future<String> withCause = server.ask("failures", "");
      DRPCExecutionException cause = new DRPCExecutionException("No such user");
      cause.set_type(DRPCExceptionType.INTERNAL_ERROR);
      spout.failRequestV2(next(spout, "failures").get_request_id(), cause);
      assertThat(Waiting.result(withCause)).isEqualTo("INTERNAL_ERROR No such user");
    }
  }

  @Rule(number = "14.7", title = "A DRPC request times out, and then cannot be fetched")
  void timeout(EngineUnderTest engine) throws TException {
    DrpcServerProcess server = engine.drpcServer(1);

    assertThat(Waiting.result(server.ask("timeout", "tide"))).isEqualTo("SERVER_TIMEOUT Timed Out");
    try (DRPCInvocationsClient spout = server.invocations()) {
      assertThat(spout.fetchRequest("timeout").get_request_id()).isEmpty();
    }
  }

  private static DRPCRequest next(DRPCInvocationsClient spout, String function) {
    AtomicReference<DRPCRequest> fetched = new AtomicReference<>();
    Waiting.until(
        () -> {
          try {
            DRPCRequest request = spout.fetchRequest(function);
            fetched.set(request);
            return !request.get_request_id().isEmpty();
          } catch (TException e) {
            throw new AssertionError(e);
          }
        },
        () -> "a request for " + function);
    return requireNonNull(fetched.get());
  }
}
