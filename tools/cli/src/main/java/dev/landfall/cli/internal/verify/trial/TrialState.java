package dev.landfall.cli.internal.verify.trial;

import static java.util.Objects.requireNonNull;

import dev.landfall.cli.internal.verify.recording.Emission;
import dev.landfall.cli.internal.verify.recording.Recording;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** What the tasks of this JVM's one trial have done so far. Thread safe. */
final class TrialState {
  private static final int MAX_DELIVERIES = 1_000_000;
  private static volatile @Nullable TrialState current;

  final Trial trial;
  private final List<Emission> emissions = new ArrayList<>();
  private final List<Delivery> sent = new ArrayList<>();
  private final List<Delivery> keyedByIdentity = new ArrayList<>();
  private final List<Delivery> deliveries = new ArrayList<>();
  private final Map<String, Integer> backlogs = new TreeMap<>();
  private final Map<List<Object>, TrialOutcome.Misrouting> misrouted = new HashMap<>();
  private final List<TupleWriter> writers;
  private int starts;
  private int finishes;
  private int pending;
  private long moves;
  private long bytes;
  private @Nullable String problem;

  /**
   * @param starts the spout tasks and coordinators that have started
   * @param finishes those that have no more to record or replay, and the requests that have been
   *     sent
   * @param pending the tuples that wait for an ack or fail
   * @param moves grows with each tuple
   * @param backlogs the tuples sent to a component and not yet executed, where there are any
   */
  record Progress(
      int starts,
      int finishes,
      int pending,
      long moves,
      Map<String, Integer> backlogs,
      @Nullable String problem) {}

  private TrialState(Trial trial) {
    this.trial = trial;
    writers = trial.topologies().stream().map(each -> new TupleWriter(each.ignored())).toList();
  }

  static TrialState open(Trial trial) {
    TrialState state = new TrialState(trial);
    current = state;
    return state;
  }

  static TrialState current() {
    return requireNonNull(current);
  }

  static int topologyOf(Map<String, Object> conf) {
    return ObjectReader.getInt(conf.get(Trial.TOPOLOGY));
  }

  /** Returns a task's conf, with the settings by which recorded values are written and read. */
  Map<String, Object> kryoConf(Map<String, Object> conf) {
    return Utils.merge(
        conf, Utils.parseJson(trial.recording().sources().get(topologyOf(conf)).kryoJson()));
  }

  TupleWriter writer(int topology) {
    return writers.get(topology);
  }

  synchronized void started() {
    starts++;
  }

  synchronized boolean haveAllStarted() {
    return starts >= trial.starters();
  }

  synchronized void finished() {
    finishes++;
  }

  synchronized void addPending(int change) {
    pending += change;
  }

  synchronized void recorded(Emission emission) {
    // The rest is room for the fields of fixed size.
    bytes += emission.values().length + emission.spout().length() + emission.stream().length() + 40;
    if (bytes > Recording.MAX_BYTES) {
      abort("the tuples take more than " + (Recording.MAX_BYTES >> 20) + " MB. Lower --tuples.");
    } else {
      emissions.add(emission);
    }
  }

  synchronized void sent(Delivery delivery) {
    addBacklog(delivery.to(), 1);
    keep(delivery, sent);
  }

  synchronized void keyedByIdentity(Delivery delivery) {
    keyedByIdentity.add(delivery);
  }

  /** Keeps the first of each channel. */
  synchronized void misrouted(TrialOutcome.Misrouting misrouting) {
    Delivery found = misrouting.found();
    misrouted.putIfAbsent(
        List.of(found.topology(), found.from(), found.stream(), found.to()), misrouting);
  }

  synchronized void delivered(Delivery delivery) {
    if (!delivery.to().isEmpty()) {
      addBacklog(delivery.to(), -1);
    }
    moves++;
    keep(delivery, deliveries);
  }

  /** Ends the trial, for the first reason given. */
  synchronized void abort(String reason) {
    if (problem == null) {
      problem = reason;
    }
  }

  synchronized Progress progress() {
    return new Progress(starts, finishes, pending, moves, new TreeMap<>(backlogs), problem);
  }

  synchronized TrialOutcome outcome(@Nullable String cutOffBecause, boolean neverWentIdle) {
    return new TrialOutcome(
        List.copyOf(emissions),
        List.copyOf(sent),
        List.copyOf(deliveries),
        List.copyOf(keyedByIdentity),
        List.copyOf(misrouted.values()),
        writers.stream().map(TupleWriter::leftOut).toList(),
        cutOffBecause,
        neverWentIdle);
  }

  private void keep(Delivery delivery, List<Delivery> list) {
    if (list.size() == MAX_DELIVERIES) {
      abort("more than a million tuples were delivered. Record fewer, with --tuples.");
    } else {
      list.add(delivery);
    }
  }

  private void addBacklog(String component, int change) {
    if (backlogs.merge(component, change, Integer::sum) == 0) {
      backlogs.remove(component);
    }
  }
}
