package dev.landfall.conformance.internal.trace;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The events of one topology. The events of each process are in the order in which they happened.
 */
public record Trace(List<Event> events) {
  /** Keeps the events that match. */
  public Trace where(Predicate<Event> test) {
    return new Trace(events.stream().filter(test).toList());
  }

  /** Keeps the events of one component. */
  public Trace of(String component) {
    return where(event -> event.component().equals(component));
  }

  /** Keeps the events of the given kinds. */
  public Trace kind(String... kinds) {
    return where(event -> List.of(kinds).contains(event.kind()));
  }

  /** Returns the number of events. */
  public int size() {
    return events.size();
  }

  /** Returns each event's kind and details. */
  public List<String> texts() {
    return events.stream().map(Event::text).toList();
  }

  /** Returns the first detail of each event of a kind. */
  public List<String> facts(String kind) {
    return kind(kind).events.stream().map(event -> event.detail(0)).toList();
  }

  /** Returns the first detail of the only event of a kind. */
  public String fact(String kind) {
    return only(kind).detail(0);
  }

  /** Returns the event of a kind that must have happened exactly once. */
  public Event only(String kind) {
    List<Event> found = kind(kind).events;
    if (found.size() != 1) {
      throw new AssertionError("Expected one \"%s\" event, but found %s".formatted(kind, found));
    }
    return found.get(0);
  }

  /** Returns the tasks that have events, ascending. */
  public List<Integer> tasks() {
    return events.stream().map(Event::task).distinct().sorted().toList();
  }

  /** Returns the threads that have events, each as process and thread id. */
  public Set<String> threads() {
    return events.stream().map(event -> event.pid() + "/" + event.thread()).collect(toSet());
  }

  /** Returns the events of each task, by ascending task id. */
  public Map<Integer, Trace> byTask() {
    Map<Integer, Trace> traces = new TreeMap<>();
    events.stream()
        .collect(groupingBy(Event::task))
        .forEach((task, own) -> traces.put(task, new Trace(own)));
    return traces;
  }

  /** Returns the tuples that bolts received, ticks apart. */
  public List<Delivery> deliveries() {
    return kind(Delivery.KIND).events.stream().map(Delivery::of).toList();
  }

  /** Returns the values of each delivery. */
  public List<String> received() {
    return deliveries().stream().map(Delivery::text).toList();
  }

  /** Returns what each task received, by ascending task id, tasks that got nothing included. */
  public List<List<String>> receivedByIndex() {
    return byTask().values().stream().map(Trace::received).toList();
  }

  /** Returns how many tuples each task received, in the order of {@link #receivedByIndex}. */
  public List<Integer> shares() {
    return receivedByIndex().stream().map(List::size).toList();
  }

  /** Returns the deliveries between each pair of tasks, in order. Storm promises no other order. */
  public Map<String, List<Delivery>> channels() {
    return deliveries().stream()
        .collect(groupingBy(d -> d.sourceTask() + " -> " + d.targetTask(), TreeMap::new, toList()));
  }
}
