package dev.landfall.conformance.internal.harness;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import dev.landfall.conformance.internal.probe.TraceWriter;
import dev.landfall.conformance.internal.requests.Request;
import dev.landfall.conformance.internal.trace.Event;
import dev.landfall.conformance.internal.trace.Trace;
import dev.landfall.conformance.internal.trace.TraceReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.topology.TopologyBuilder;
import org.jspecify.annotations.Nullable;

/** One topology on one engine, as its {@link Experiment} controls it. */
public final class TopologyRun implements AutoCloseable {
  private static final int EVENTS_SHOWN = 20;

  private final String name;
  private final EngineProcess process;
  private final Duration patience;
  private final boolean isCluster;
  private final TraceWriter journal;
  private final TraceReader reader;
  private boolean submitted;
  private int eventsSeen;
  private long lastEventNanos;

  TopologyRun(
      String name, Path directory, EngineProcess process, Duration patience, boolean isCluster) {
    this.isCluster = isCluster;
    this.name = name;
    this.process = process;
    this.patience = patience;
    journal = new TraceWriter(directory, "driver", 0);
    reader = new TraceReader(directory);
  }

  /** Returns the topology's name, which no other topology on this engine has. */
  public String name() {
    return name;
  }

  /** See {@link EngineUnderTest#isCluster}. */
  public boolean isCluster() {
    return isCluster;
  }

  /** Returns the process that the topology runs in. */
  public EngineProcess process() {
    return process;
  }

  /** Returns the driver's own journal, for signals and for notes to the rules. */
  public TraceWriter journal() {
    return journal;
  }

  /** Submits with no conf of its own. */
  public void submit(TopologyBuilder builder) {
    submit(builder, Map.of());
  }

  /** Submits with this conf. */
  public void submit(TopologyBuilder builder, Map<String, ?> conf) {
    submit(builder.createTopology(), conf, null);
  }

  /** Submits with this conf and these options. */
  public void submit(StormTopology topology, Map<String, ?> conf, @Nullable SubmitOptions options) {
    process.call(submission(topology, conf, options));
    submitted = true;
  }

  /**
   * Builds the topology in the engine's process and submits it. This is for components whose
   * constructors look something up, such as the DRPC server.
   */
  public void submitBuiltThere(Request topology, Map<String, ?> conf) {
    String own = name;
    Map<String, Object> all = withJournal(conf);
    process.call(
        () ->
            Request.submit(own, all, (StormTopology) requireNonNull(topology.call()), null).call());
    submitted = true;
  }

  /** Kills the topology with no wait, and returns when Nimbus has forgotten it. */
  public void kill() {
    process.call(Request.kill(name, 0));
    awaitRemoval();
  }

  /** Submits a topology that may end the engine's process before that can reply. */
  public void submitWithoutWaiting(TopologyBuilder builder, Map<String, ?> conf) {
    process.send(submission(builder.createTopology(), conf, null));
  }

  private Request submission(
      StormTopology topology, Map<String, ?> conf, @Nullable SubmitOptions options) {
    return Request.submit(name, withJournal(conf), topology, options);
  }

  private Map<String, Object> withJournal(Map<String, ?> conf) {
    Map<String, Object> all = new HashMap<>(conf);
    all.put(TraceWriter.DIRECTORY, journal.directory().toString());
    return all;
  }

  /** Gives Nimbus a command that must succeed. */
  public void command(Request.Command command) {
    process.call(Request.toNimbus(command));
  }

  /** Waits until Nimbus no longer lists the topology. */
  private void awaitRemoval() {
    Waiting.until(
        () -> process.call(Request.listed(name)).equals("[]"), () -> "Nimbus to forget " + name);
  }

  /** Returns what the tasks have recorded so far. */
  public Trace trace() {
    return reader.read();
  }

  /** Waits until spouts have been told the outcome of this many tuples. */
  public void awaitOutcomes(int count) {
    await(count + " calls of ack or fail", trace -> trace.kind("ack", "fail").size() >= count);
  }

  /** Waits until there are this many events of a kind. */
  public void await(int count, String kind) {
    await("%d \"%s\" events".formatted(count, kind), trace -> trace.kind(kind).size() >= count);
  }

  /**
   * Waits until the trace meets a condition. Fails if the process dies, or if the tasks record
   * nothing for too long.
   */
  public void await(String description, Predicate<Trace> condition) {
    lastEventNanos = System.nanoTime();
    Waiting.until(
        () -> {
          boolean alive = process.isAlive();
          Trace trace = trace();
          if (condition.test(trace)) {
            return true;
          }
          if (!alive) {
            throw process.exited();
          }
          if (isStalled(trace)) {
            throw new AssertionError(
                "Nothing happened for %d s while waiting for %s"
                    .formatted(patience.toSeconds(), withProgress(description)));
          }
          return false;
        },
        () -> withProgress(description));
  }

  /**
   * Waits until every task of each started bolt has been prepared. A task that gets no tuple may
   * start after the experiment has ended, and rules count such tasks too.
   */
  void awaitIdleTasks() {
    if (submitted) {
      await(
          "each task of the bolts that have started",
          trace -> {
            Map<String, Set<Integer>> started =
                trace.kind("prepare").events().stream()
                    .filter(event -> event.details().isEmpty())
                    .collect(groupingBy(Event::component, mapping(Event::task, toSet())));
            return process.call(Request.otherTasks(name, started)).equals("[]");
          });
    }
  }

  private boolean isStalled(Trace trace) {
    // Ticks do not count, since they go on in a topology that is stuck. A topology that has
    // recorded nothing is not stalled, since it may still be starting.
    int events = trace.size() - trace.kind("tick").size();
    if (events == 0 || events > eventsSeen) {
      eventsSeen = events;
      lastEventNanos = System.nanoTime();
    }
    return System.nanoTime() - lastEventNanos > patience.toNanos();
  }

  private String withProgress(String description) {
    List<Event> events = trace().events();
    return "%s.%nEvents by kind: %s%nThe last ones: %s%nAll are in %s"
        .formatted(
            description,
            events.stream().collect(groupingBy(Event::kind, TreeMap::new, counting())),
            events.subList(Math.max(0, events.size() - EVENTS_SHOWN), events.size()),
            journal.directory());
  }

  @Override
  public void close() {
    if (submitted && process.isAlive()) {
      // The experiment may have killed the topology already, so a refusal is no failure.
      var unused = process.attempt(Request.kill(name, 0));
    }
  }
}
