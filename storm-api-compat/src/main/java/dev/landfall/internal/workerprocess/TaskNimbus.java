package dev.landfall.internal.workerprocess;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.link.ControlLink;
import dev.landfall.internal.link.ControlMessage;
import dev.landfall.internal.link.ControlMessage.NimbusCall.Subject;
import dev.landfall.internal.nimbus.ThriftCodec;
import dev.landfall.internal.plan.Submission;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.NimbusClient;
import org.jspecify.annotations.Nullable;

/**
 * The Nimbus that a task's {@code NimbusClient} reaches. Its calls go through the supervisor to the
 * Flink cluster, and never to {@code nimbus.seeds}, which may be a Storm cluster in production.
 * Thread safe.
 */
final class TaskNimbus {
  private static final Duration LIMIT = Duration.ofMinutes(2);

  /** Their first argument names a topology that does not run yet. */
  private static final Set<String> OF_CLUSTER =
      Set.of("isTopologyNameAllowed", "submitTopology", "submitTopologyWithOpts");

  private final Set<String> ownNames;
  private final ControlLink supervisor;
  private final AtomicLong calls = new AtomicLong();
  private final Map<Long, CompletableFuture<ControlMessage.NimbusReply>> unanswered =
      new ConcurrentHashMap<>();

  TaskNimbus(Submission own, ControlLink supervisor) {
    ownNames = Set.of(own.name(), own.id());
    this.supervisor = supervisor;
  }

  /** Takes over Nimbus for the life of the process. */
  void install() {
    var unused =
        new NimbusClient.LocalOverride(
            (Nimbus.Iface)
                Proxy.newProxyInstance(
                    TaskNimbus.class.getClassLoader(),
                    new Class<?>[] {Nimbus.Iface.class},
                    this::invoke));
  }

  void receive(ControlMessage.NimbusReply reply) {
    Optional.ofNullable(unanswered.get(reply.number())).ifPresent(call -> call.complete(reply));
  }

  /** Each call gets a client of its own, as Thrift's is not thread safe. */
  private @Nullable Object invoke(
      Object proxy, Method method, @Nullable Object @Nullable [] arguments) throws Throwable {
    if (method.getDeclaringClass() == Object.class) {
      return method.invoke(this, arguments);
    }
    Subject subject = subjectOf(method.getName(), arguments == null ? null : arguments[0]);
    try {
      return method.invoke(ThriftCodec.client(call -> roundTrip(subject, call)), arguments);
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    }
  }

  private Subject subjectOf(String method, @Nullable Object firstArgument) {
    if (method.equals("deleteBlob")) {
      return Subject.CLUSTER; // Which knows whether a topology uses the blob.
    }
    if (method.contains("Blob") || method.equals("createStateInZookeeper")) {
      return Subject.BLOBS;
    }
    return firstArgument instanceof String name
            && ownNames.contains(name)
            && !OF_CLUSTER.contains(method)
        ? Subject.OWN_TOPOLOGY
        : Subject.CLUSTER;
  }

  private byte[] roundTrip(Subject subject, byte[] call) throws TException {
    long number = calls.incrementAndGet();
    CompletableFuture<ControlMessage.NimbusReply> coming = new CompletableFuture<>();
    unanswered.put(number, coming);
    supervisor.send(new ControlMessage.NimbusCall(number, subject, call));
    try {
      ControlMessage.NimbusReply reply = coming.get(LIMIT.toSeconds(), TimeUnit.SECONDS);
      if (reply.failure() != null) {
        throw new TException(reply.failure());
      }
      return reply.answer();
    } catch (InterruptedException | ExecutionException | TimeoutException e) {
      throw new TException("The Flink cluster has not answered", e);
    } finally {
      unanswered.remove(number);
    }
  }
}
