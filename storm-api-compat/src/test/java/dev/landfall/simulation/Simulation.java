package dev.landfall.simulation;

import dev.landfall.driver.Call;
import dev.landfall.driver.Call.Method;
import dev.landfall.driver.TopologyTestDriver;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.Locality;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;

/** One run of a random topology under random faults. The seed decides all of it. */
final class Simulation {
  /** A spout takes its timeout ticks from its inbox, so two can be closer than their period. */
  static final Duration MAX_LATE_TICK = Duration.ofSeconds(1);

  private static final Duration RECOVERY_LIMIT = Duration.ofMinutes(2);
  private static final Duration FLUSH_PERIOD = Duration.ofMillis(20);
  private static final List<Method> SPOUT_METHODS =
      List.of(
          Method.NEXT_TUPLE,
          Method.ACK,
          Method.FAIL,
          Method.OPEN,
          Method.ACTIVATE,
          Method.DEACTIVATE,
          Method.CLOSE);
  private static final List<Method> BOLT_METHODS =
      List.of(Method.EXECUTE, Method.EXECUTE, Method.OPEN, Method.CLOSE);

  private final Plan plan;
  private final SplittableRandom random;
  private final RunMode mode;
  private final TopologyTestDriver driver;
  private final Oracle oracle;

  Simulation(Plan plan, long seed) {
    this.plan = plan;
    random = new SplittableRandom(seed);
    // Half of the runs are on a cluster, since only there may a task throw.
    mode =
        TopologyTestDriver.modeWith(
            random.nextBoolean()
                ? Locality.BY_WORKER
                : oneOf(List.of(Locality.ONE_JVM, Locality.ANY)));
    driver = new TopologyTestDriver(plan, mode, random.nextLong());
    oracle = new Oracle(driver, random.split());
    driver.onUncleanRestart(this::loseWorker);
  }

  /** Returns what went wrong, if anything. */
  List<String> run() {
    boolean hasFaults = random.nextInt(5) > 0;
    driver.delayRecords(Duration.ofNanos(random.nextLong(3_000_000)));
    for (int round = random.nextInt(3, 9); round > 0; round--) {
      for (int inputs = random.nextInt(8); inputs > 0; inputs--) {
        oracle.addInput(
            oneOf(oneOf(plan.components().stream().filter(Component::isSpout).toList()).tasks()));
      }
      if (hasFaults && random.nextInt(3) > 0) {
        injectFault();
      }
      driver.advanceTime(Duration.ofNanos(random.nextLong(6_000_000)));
      oracle.flush();
    }
    driver.dropRecords(0);
    oracle.failRate = 0;
    driver.setActive(true);
    while (!oracle.areAllInputsAcked() && driver.now().compareTo(RECOVERY_LIMIT) < 0) {
      driver.advanceTime(FLUSH_PERIOD);
      oracle.flush();
    }
    driver.runUntilIdle();
    return oracle.violations();
  }

  List<Call> calls() {
    return driver.calls();
  }

  private void injectFault() {
    Component component = oneOf(plan.components());
    int task = oneOf(component.tasks());
    switch (random.nextInt(mode.isOnCluster() ? 0 : 3, 9)) {
      case 0, 1 -> {
        oracle.mayLoseTuples = true;
        driver.throwIn(
            task,
            oneOf(component.isSpout() ? SPOUT_METHODS : BOLT_METHODS),
            new IllegalStateException("Thrown on purpose"));
      }
      case 2 -> {
        driver.setSuspended(task, true);
        driver.advanceTime(Duration.ofMillis(random.nextInt(20)));
        driver.setSuspended(task, false);
      }
      case 3, 7 -> loseWorker(task);
      case 6 -> {
        oracle.mayLoseTuples = true;
        driver.dropRecords(random.nextDouble(0.3));
      }
      case 4 -> oracle.failRate = random.nextDouble(0.1);
      case 5 -> driver.stall(task, Duration.ofMillis(random.nextInt(100)));
      default -> driver.setActive(random.nextBoolean());
    }
  }

  /** On a cluster the other workers' spouts then fail their pending trees. */
  private void loseWorker(int task) {
    oracle.mayLoseTuples = true;
    oracle.forgetTasks(driver.tasksBeside(task));
    driver.loseWorker(task, Duration.ofMillis(random.nextInt(50)));
    if (mode.isOnCluster()) {
      oracle.mayFailAnyTree = true;
      plan.components().stream()
          .filter(Component::isSpout)
          .flatMap(spout -> spout.tasks().stream())
          .forEach(driver::failPendingTrees);
    }
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
