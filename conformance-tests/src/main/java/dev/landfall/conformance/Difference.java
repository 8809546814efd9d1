package dev.landfall.conformance;

/** The closed list of ways in which an engine may depart from Storm in a local run. */
public enum Difference {
  /** A custom grouping that names a task which does not subscribe gets an error from emit. */
  STRAY_TASK_REFUSED,
  /** Task hooks and metrics do not see the {@code __ack_*} streams. */
  NO_ACKER_STREAMS,
  /** At even load a shuffle is even over all tasks, where Storm prefers the sender's worker. */
  EVEN_SHUFFLE,
  /** Shutdown may drain the queues, where Storm interrupts. */
  DRAINING_SHUTDOWN,
  /** A stateful bolt works on two workers, where Storm's Kryo setup fails. */
  STATE_ACROSS_WORKERS,
  /** A tracked tuple that cannot be decoded is failed, where Storm ends the process. */
  UNDECODABLE_TUPLE_FAILS
}
