package dev.landfall.internal.drpc;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.storm.ILocalDRPC;
import org.apache.storm.generated.DRPCExceptionType;
import org.apache.storm.generated.DRPCExecutionException;
import org.apache.storm.generated.DRPCRequest;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.ServiceRegistry;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.WrappedDRPCExecutionException;
import org.jspecify.annotations.Nullable;

/** Hands each request to the spout that fetches it, and its result to the caller. Thread safe. */
public class DrpcService implements ILocalDRPC {
  public static final String QUEUE_IS_FULL =
      "The queue is full. Try again later, or raise drpc.queue.size";

  private static final String TIMEOUT = "drpc.request.timeout.secs";

  private final Map<String, Queue<DRPCRequest>> unfetched = new ConcurrentHashMap<>();
  private final Map<String, CompletableFuture<String>> unanswered = new ConcurrentHashMap<>();

  /** A late result for an earlier server must not match a request of this one. */
  private final AtomicLong ids =
      new AtomicLong(TimeUnit.MILLISECONDS.toMicros(System.currentTimeMillis()));

  private final int timeoutSeconds;
  private final Semaphore room;
  private final String serviceId = ServiceRegistry.registerService(this);
  private volatile boolean isClosed;

  /** Has the timeout of storm.yaml, and takes any number of requests. */
  public DrpcService() {
    this(Utils.readStormConfig(), Integer.MAX_VALUE);
  }

  /** A request fails at once while {@code maxRequests} others are open. */
  public DrpcService(Map<String, Object> conf, int maxRequests) {
    timeoutSeconds = ObjectReader.getInt(conf.get(TIMEOUT));
    room = new Semaphore(maxRequests);
  }

  @Override
  public String getServiceId() {
    return serviceId;
  }

  @Override
  public String execute(String function, String args) throws TException {
    requireName(function);
    if (!room.tryAcquire()) {
      throw failure(DRPCExceptionType.INTERNAL_ERROR, QUEUE_IS_FULL);
    }
    DRPCRequest request = new DRPCRequest(args, Long.toString(ids.incrementAndGet()));
    CompletableFuture<String> answer = new CompletableFuture<>();
    unanswered.put(request.get_request_id(), answer);
    try {
      if (isClosed) {
        throw shuttingDown();
      }
      unfetched.compute(
          function,
          (name, present) -> {
            Queue<DRPCRequest> queue = present != null ? present : new ConcurrentLinkedQueue<>();
            queue.add(request);
            return queue;
          });
      return answer.get(timeoutSeconds, TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      throw (DRPCExecutionException) requireNonNull(e.getCause());
    } catch (TimeoutException e) {
      throw failure(DRPCExceptionType.SERVER_TIMEOUT, "Timed Out");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw failure(DRPCExceptionType.INTERNAL_ERROR, "Interrupted");
    } finally {
      unanswered.remove(request.get_request_id());
      // Or each name that a client has ever sent would stay.
      unfetched.computeIfPresent(
          function,
          (name, queue) -> {
            queue.remove(request);
            return queue.isEmpty() ? null : queue;
          });
      room.release();
    }
  }

  /** An empty id tells the spout that there is no request. */
  @Override
  public DRPCRequest fetchRequest(String function) throws TException {
    requireName(function);
    Queue<DRPCRequest> queue = unfetched.get(function);
    DRPCRequest next = queue == null ? null : queue.poll();
    return next != null ? next : new DRPCRequest("", "");
  }

  @Override
  public void result(String id, String result) throws TException {
    Optional.ofNullable(unanswered.get(id)).ifPresent(answer -> answer.complete(result));
  }

  @Override
  public void failRequest(String id) throws TException {
    failRequestV2(id, null);
  }

  @Override
  public void failRequestV2(String id, @Nullable DRPCExecutionException cause) throws TException {
    Optional.ofNullable(unanswered.get(id))
        .ifPresent(
            answer ->
                answer.completeExceptionally(
                    cause != null
                        ? cause
                        : failure(DRPCExceptionType.FAILED_REQUEST, "Request failed")));
  }

  /**
   * Fails the open requests and all later ones. The service stays registered, empty, since Storm's
   * spout and bolt throw when it is gone and they still have a result or a fail for it.
   */
  @Override
  public void close() {
    isClosed = true;
    unanswered.values().forEach(answer -> answer.completeExceptionally(shuttingDown()));
  }

  @Override
  @SuppressWarnings("deprecation") // Old programs call it.
  public void shutdown() {
    close();
  }

  private static void requireName(@Nullable String function) {
    if (function == null) {
      throw new IllegalArgumentException("The function of a DRPC request is null. Give its name.");
    }
  }

  private static DRPCExecutionException shuttingDown() {
    return failure(DRPCExceptionType.SERVER_SHUTDOWN, "Server Shutting Down");
  }

  /** Callers tell failures apart by type or by message, so both are Storm's. */
  private static DRPCExecutionException failure(DRPCExceptionType type, String message) {
    DRPCExecutionException failure = new WrappedDRPCExecutionException(message);
    failure.set_type(type);
    return failure;
  }
}
