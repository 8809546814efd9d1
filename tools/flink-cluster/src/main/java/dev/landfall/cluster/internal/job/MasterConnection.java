package dev.landfall.cluster.internal.job;

import dev.landfall.cluster.internal.blobstore.FlinkBlobFiles;
import dev.landfall.cluster.internal.control.ControlAgent;
import dev.landfall.internal.link.Daemons;
import dev.landfall.internal.supervisor.Machine;
import dev.landfall.internal.supervisor.Supervisor;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.runtime.rpc.exceptions.RecipientUnreachableException;
import org.apache.flink.runtime.taskmanager.TaskManagerRuntimeInfo;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.SerializedValue;
import org.apache.storm.thrift.TException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How one subtask of the control operator reaches the master and the cluster for its supervisor.
 * Thread safe.
 */
final class MasterConnection implements Supervisor.MasterClient, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(MasterConnection.class);
  private static final Duration PERIOD = Duration.ofSeconds(1);

  private final Supervisor supervisor;
  private final Environment task;
  private final OperatorID operator;
  private final Semaphore changes = new Semaphore(0);
  private final AtomicLong calls = new AtomicLong();
  private final Map<Long, CompletableFuture<byte[]>> unanswered = new ConcurrentHashMap<>();
  private final Thread thread = new Thread(this::sendHeartbeats, "landfall-heartbeat");

  MasterConnection(Supervisor supervisor, Environment task, OperatorID operator) {
    this.supervisor = supervisor;
    this.task = task;
    this.operator = operator;
  }

  void start() {
    TaskManagerRuntimeInfo taskManager = task.getTaskManagerInfo();
    Configuration settings = new Configuration(taskManager.getConfiguration());
    settings.addAll(task.getJobConfiguration());
    Map<String, Object> conf = supervisor.plan().submission().conf();
    supervisor.add(
        this,
        new Machine(
            taskManager.getTaskManagerExternalAddress(),
            Path.of(taskManager.getTmpDirectories()[0]),
            task.getMemoryManager().getMemorySize() >> 20,
            Optional.ofNullable(
                    taskManager.getConfiguration().get(TaskManagerOptions.TASK_MANAGER_LOG_PATH))
                .map(log -> Path.of(log).toAbsolutePath().getParent()),
            () -> FlinkBlobFiles.open(conf, settings)));
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void reportSoon() {
    changes.release();
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The callback passes a failure on.
  public CompletableFuture<byte[]> callNimbus(boolean isOfOwnTopology, byte[] call) {
    CompletableFuture<byte[]> answer = new CompletableFuture<>();
    if (!isOfOwnTopology) {
      return answer.completeAsync(
          () -> askCluster(call), work -> Daemons.start("nimbus-call", work));
    }
    long number = calls.incrementAndGet();
    unanswered.put(number, answer);
    send(new ControlRequest.TaskCall(number, call))
        .exceptionally(
            failure -> {
              unanswered.remove(number);
              answer.completeExceptionally(failure);
              return null;
            });
    return answer;
  }

  void receive(ControlRequest.Reply reply) {
    Optional.ofNullable(unanswered.remove(reply.number()))
        .ifPresent(call -> call.complete(reply.answer()));
  }

  @Override
  public void close() {
    thread.interrupt();
    supervisor.remove(this);
    unanswered
        .values()
        .forEach(
            call -> call.completeExceptionally(new IOException("The job has restarted or ended")));
  }

  private byte[] askCluster(byte[] call) {
    try {
      return ServiceLoader.load(ClusterCalls.class, ClusterCalls.class.getClassLoader())
          .findFirst()
          .orElseThrow()
          .answer(
              task.getTaskManagerInfo().getConfiguration(),
              task.getJobID(),
              supervisor.plan().submission().conf(),
              call);
    } catch (TException e) {
      throw new CompletionException(e);
    }
  }

  /** Sends one at a time, so that none pile up while the JobManager pauses. */
  private void sendHeartbeats() {
    ControlAgent agent = ControlAgent.of(supervisor);
    try {
      while (true) {
        changes.drainPermits();
        try {
          send(agent.heartbeat()).get();
        } catch (ExecutionException e) {
          LOG.debug("The JobManager has not taken a heartbeat", e);
          // One that only pauses lets the request time out.
          if (ExceptionUtils.findThrowable(e, RecipientUnreachableException.class).isPresent()) {
            supervisor.onMasterUnreachable();
          }
        }
        // Out of step, or all TaskManagers would call the JobManager and take a core at once.
        long millis =
            ThreadLocalRandom.current().nextLong(PERIOD.toMillis() * 3 / 4, PERIOD.toMillis());
        var unused = changes.tryAcquire(millis, TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException closed) {
      LOG.debug("The control operator has closed");
    }
  }

  private CompletableFuture<CoordinationResponse> send(Serializable content) {
    TaskInfo subtask = task.getTaskInfo();
    try {
      return task.getOperatorCoordinatorEventGateway()
          .sendRequestToCoordinator(
              operator,
              new SerializedValue<>(
                  new ControlRequest(
                      subtask.getIndexOfThisSubtask(), subtask.getAttemptNumber(), content)));
    } catch (IOException e) {
      return CompletableFuture.failedFuture(e);
    }
  }
}
