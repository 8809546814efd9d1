package dev.landfall.cli.internal.program;

import dev.landfall.internal.launch.TopologyHandle;
import dev.landfall.internal.nimbus.LocalMode;
import dev.landfall.internal.nimbus.TopologyNimbus;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.remote.TopologyMaster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;

/** A Nimbus that only keeps what it is sent, for a command that must not run it. Thread safe. */
public final class Capture extends TopologyNimbus {
  /** A main that has submitted and then waits this long is taken to have no more. */
  private static final Duration QUIET = Duration.ofSeconds(2);

  private static final long POLL_MILLIS = 20;

  private final Map<String, Object> conf;
  private final List<TopologyMaster> desks = new CopyOnWriteArrayList<>();
  private volatile long lastNanos;

  private Capture(Map<String, Object> conf) {
    this.conf = conf;
  }

  /** Runs main, which may go on in the background or {@code exit}, and returns its topologies. */
  public static List<Submission> of(
      UserProgram program, Map<String, Object> conf, CompletableFuture<?> exit)
      throws InterruptedException, ExecutionException {
    Capture capture = new Capture(conf);
    var unused = new NimbusClient.LocalOverride(capture);
    LocalMode.forbid();
    CompletableFuture<Object> main = CompletableFuture.anyOf(program.start(), exit);
    while (!main.isDone()
        && (capture.desks.isEmpty() || System.nanoTime() - capture.lastNanos < QUIET.toNanos())) {
      Thread.sleep(POLL_MILLIS);
    }
    if (main.isDone()) {
      main.get();
    }
    if (capture.desks.isEmpty()) {
      throw Refusal.failure(program.submittedNothing("StormSubmitter"));
    }
    return capture.desks.stream().map(desk -> desk.plan().submission()).toList();
  }

  @Override
  protected Map<String, Object> clusterConf() {
    return conf;
  }

  @Override
  protected List<? extends TopologyHandle> running() {
    return desks;
  }

  @Override
  public void submitTopologyWithOpts(
      String name, String jar, String confJson, StormTopology topology, SubmitOptions options)
      throws TException {
    Plan plan =
        Plan.of(Submission.ofRequest(name, conf, Utils.parseJson(confJson), topology, options));
    lastNanos = System.nanoTime();
    desks.add(new TopologyMaster(plan, Time.currentTimeMillis()));
  }
}
