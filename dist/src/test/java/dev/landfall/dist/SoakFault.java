package dev.landfall.dist;

import dev.landfall.dist.programs.BoltFault;
import dev.landfall.testflink.internal.Daemon;
import dev.landfall.testflink.internal.Signal;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** The kinds of fault in {@link SoakIT}. A fault of a worker hits one worker on each engine. */
enum SoakFault {
  WORKER_KILL(1, 35),
  SYSTEM_EXIT(1, 28),
  WORKER_PAUSE(1, 20),
  /** Lasts until the worker is replaced. */
  WORKER_FREEZE(0, 2),
  TASK_MANAGER_KILL(1, 12),
  TASK_MANAGER_PAUSE(1, 8),
  /** Lasts until the TaskManager's workers are replaced. */
  TASK_MANAGER_FREEZE(0, 2),
  JOB_MANAGER_PAUSE(1, 8);

  private static final Duration WORKER_PAUSE_TIME = Duration.ofSeconds(2);

  /** Workers take a TaskManager for silent after three seconds. */
  private static final Duration DAEMON_PAUSE_TIME = Duration.ofSeconds(4);

  private final int shortRounds;
  private final int longRounds;

  SoakFault(int shortRounds, int longRounds) {
    this.shortRounds = shortRounds;
    this.longRounds = longRounds;
  }

  /** Returns the rounds of a soak in random order. The long form has 200 faults. */
  static List<SoakFault> schedule(Random random) {
    List<SoakFault> rounds = new ArrayList<>();
    for (SoakFault kind : values()) {
      rounds.addAll(Collections.nCopies(Faults.IS_LONG ? kind.longRounds : kind.shortRounds, kind));
    }
    Collections.shuffle(rounds, random);
    return rounds;
  }

  boolean isOfWorker() {
    return compareTo(WORKER_FREEZE) <= 0;
  }

  /** Whether the workers that it hits must be replaced. Otherwise all must stay. */
  boolean endsWorkers() {
    return this != WORKER_PAUSE && this != TASK_MANAGER_PAUSE && this != JOB_MANAGER_PAUSE;
  }

  /** Causes a fault of these workers. A pause is over when this returns. */
  void hit(Map<WorkerProcess, CountingTopology> victims) throws IOException, InterruptedException {
    List<Long> pids = victims.keySet().stream().map(WorkerProcess::pid).toList();
    switch (this) {
      case WORKER_KILL -> pids.forEach(Signal.KILL::send);
      case WORKER_PAUSE -> pause(pids, WORKER_PAUSE_TIME);
      case WORKER_FREEZE -> pids.forEach(Signal.STOP::send);
      case SYSTEM_EXIT -> {
        for (var victim : victims.entrySet()) {
          victim.getValue().cause(BoltFault.EXIT, victim.getKey());
        }
      }
      default -> throw new IllegalStateException(this + " is a fault of a daemon");
    }
  }

  /** Causes a fault of this TaskManager or of the JobManager. A pause is over when this returns. */
  void hit(Daemon taskManager, Daemon jobManager) throws InterruptedException {
    switch (this) {
      case TASK_MANAGER_KILL -> taskManager.killAlone();
      case TASK_MANAGER_PAUSE -> pause(List.of(taskManager.process().pid()), DAEMON_PAUSE_TIME);
      case TASK_MANAGER_FREEZE -> taskManager.signal(Signal.STOP);
      case JOB_MANAGER_PAUSE -> pause(List.of(jobManager.process().pid()), DAEMON_PAUSE_TIME);
      default -> throw new IllegalStateException(this + " is a fault of a worker");
    }
  }

  private static void pause(List<Long> pids, Duration time) throws InterruptedException {
    pids.forEach(Signal.STOP::send);
    Thread.sleep(time.toMillis());
    pids.forEach(Signal.CONT::send);
  }
}
