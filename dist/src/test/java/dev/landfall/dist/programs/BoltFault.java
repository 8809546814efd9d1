package dev.landfall.dist.programs;

/** What a test can have a {@link CountBolt} do with its next tuple, which it then never acks. */
public enum BoltFault {
  /** Nothing more, so that a tree is pending in this worker. */
  HOLD,
  EXIT,
  THROW_IN_OWN_THREAD,
  EXHAUST_HEAP,
  THROW,
  /** Starts a thread that {@code cleanup} does not end, and throws. */
  LEAVE_THREAD_AND_THROW,
  /** The same with work on Storm's shared executor. */
  LEAVE_WORK_AND_THROW,
  /** Makes the JVM's copies depend on a static pool that {@code cleanup} closes, and throws. */
  USE_STATIC_POOL_AND_THROW,
  THROW_IN_CLEANUP,
  HANG_IN_CLEANUP
}
