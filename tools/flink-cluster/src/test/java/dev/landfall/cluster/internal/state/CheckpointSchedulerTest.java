package dev.landfall.cluster.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.Submission;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CheckpointSchedulerTest {
  private final List<CompletableFuture<Object>> triggers = new ArrayList<>();
  private Duration now = Duration.ZERO;
  private CheckpointScheduler scheduler;

  @BeforeEach
  void create() throws Exception {
    var builder = new TopologyBuilder();
    builder.setSpout("spout", new TestWordSpout());
    scheduler =
        new CheckpointScheduler(
            Plan.of(Submission.of("test", Map.of(), builder.createTopology())),
            () -> {
              triggers.add(new CompletableFuture<>());
              return triggers.get(triggers.size() - 1);
            },
            () -> now.toNanos());
  }

  @Test
  void onlyAChangeThatNoComingCheckpointWillHaveStartsOne() {
    scheduler.onRequest(new CheckpointRequest(0));
    scheduler.onRequest(new CheckpointRequest(0));
    scheduler.onStart(1);
    scheduler.onRequest(new CheckpointRequest(0));
    assertThat(triggers).hasSize(1);

    scheduler.onRequest(new CheckpointRequest(1));
    assertThat(triggers).hasSize(2);
  }

  @Test
  void halfAMessageTimeoutWithoutACheckpointIsAnErrorWithTheLastCause() {
    now = Duration.ofSeconds(10);
    scheduler.onEnd(1, true);
    scheduler.onRequest(new CheckpointRequest(1));
    triggers.get(0).completeExceptionally(new IOException("The disk is full"));
    now = Duration.ofSeconds(24);
    assertThat(scheduler.takeError()).isEmpty();

    now = Duration.ofSeconds(25);
    assertThat(scheduler.takeError().orElseThrow()).contains("for 15 seconds", "The disk is full");
    assertThat(scheduler.takeError()).isEmpty();
  }
}
