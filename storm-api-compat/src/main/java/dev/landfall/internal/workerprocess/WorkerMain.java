package dev.landfall.internal.workerprocess;

import dev.landfall.internal.link.Connection;
import dev.landfall.internal.link.ControlLink;
import dev.landfall.internal.link.ControlMessage;
import dev.landfall.internal.link.Daemons;
import dev.landfall.internal.link.Launch;
import dev.landfall.internal.link.WorkerLimits;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import dev.landfall.internal.runtime.HostedRun;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import org.apache.storm.shade.com.google.common.util.concurrent.Uninterruptibles;
import org.apache.storm.utils.Utils;

/** The main class of a worker process. Its arguments are a {@link Launch}. */
public final class WorkerMain {
  private static final Duration HEARTBEAT_PERIOD = Duration.ofMillis(500);
  private static final Duration METRICS_PERIOD = Duration.ofSeconds(5);

  private final ControlLink supervisor;
  private final Lease lease = new Lease(System::nanoTime, this::onLeaseChange);
  private final WorkerLog log = new WorkerLog();
  private final HostedRun run;
  private final WorkerExecutors executors;
  private final TaskNimbus nimbus;
  private final WorkerExit exit;

  private WorkerMain(Launch launch) throws IOException {
    Plan plan = Utils.javaDeserialize(Files.readAllBytes(launch.folder().plan()), Plan.class);
    WorkerServices services = new WorkerServices(launch.folder(), lease);
    run = new HostedRun(plan, new RunMode.Cluster(), services);
    executors =
        new WorkerExecutors(
            plan, launch.worker(), run, services, Connection.listen(launch.workerSocket()));
    supervisor = new ControlLink(Connection.to(launch.supervisorSocket()), "worker");

    nimbus = new TaskNimbus(plan.submission(), supervisor);
    exit =
        new WorkerExit(
            launch, WorkerLimits.of(plan.submission().conf()), run, services, supervisor);
  }

  public static void main(String[] arguments) throws IOException {
    new WorkerMain(Launch.parse(arguments)).serve();
  }

  private void serve() {
    log.install();
    exit.install();
    nimbus.install();
    Daemons.start("worker-control-in", this::receiveAll);
    repeat("worker-lease", Lease.CHECK_PERIOD, lease::check);
    repeat(
        "worker-heartbeat",
        HEARTBEAT_PERIOD,
        () -> supervisor.send(executors.heartbeat(lease.lapses())));
    repeat("worker-log-levels", HEARTBEAT_PERIOD, log::applyLevels);
    // Apart from the heartbeat, since it waits a little for the user's gauges.
    repeat("worker-metrics", METRICS_PERIOD, () -> supervisor.send(executors.metrics()));
    exit.awaitAndExit();
  }

  private void onLeaseChange(boolean isHeld) {
    run.setSuspended(!isHeld);
  }

  private void receiveAll() {
    try {
      supervisor.receiveAll(this::receive);
    } catch (IOException e) {
      exit.orphan();
    }
  }

  private void receive(ControlMessage message) {
    if (message instanceof ControlMessage.Ping) {
      lease.renew();
    } else if (message instanceof ControlMessage.Directive directive) {
      executors.follow(directive);
      lease.confirm(directive.isLinked(), directive.confirmedLapses());
    } else if (message instanceof ControlMessage.Settings settings) {
      log.follow(settings.ofTopology());
      executors.follow(settings);
    } else if (message instanceof ControlMessage.Loads loads) {
      executors.follow(loads);
    } else if (message instanceof ControlMessage.NimbusReply reply) {
      nimbus.receive(reply);
    } else if (message instanceof ControlMessage.Stop stop) {
      exit.stop(stop.limit());
    }
  }

  private static void repeat(String name, Duration period, Runnable work) {
    Daemons.start(
        name,
        () -> {
          while (true) {
            work.run();
            Uninterruptibles.sleepUninterruptibly(period);
          }
        });
  }
}
