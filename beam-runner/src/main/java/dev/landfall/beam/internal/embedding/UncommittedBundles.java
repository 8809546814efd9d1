package dev.landfall.beam.internal.embedding;

import dev.landfall.internal.embedding.NativeOutput;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;

/**
 * The acks that wait for the finished bundles of one function instance to become durable. The Flink
 * runner drops the callbacks of the bundles in a checkpoint that fails. So each callback also
 * covers the earlier bundles, which are durable once a later bundle is. Thread safe.
 */
final class UncommittedBundles {
  private final Deque<NativeOutput.PendingAcks> oldestFirst = new ArrayDeque<>();

  /** Call it at the end of each bundle, even if {@code acks} is empty. */
  synchronized void add(NativeOutput.PendingAcks acks, DoFn.BundleFinalizer finalizer) {
    if (!acks.isEmpty()) {
      oldestFirst.addLast(acks);
    }
    NativeOutput.PendingAcks latest = oldestFirst.peekLast();
    if (latest != null) {
      finalizer.afterBundleCommit(BoundedWindow.TIMESTAMP_MAX_VALUE, () -> ackUpTo(latest));
    }
  }

  private synchronized void ackUpTo(NativeOutput.PendingAcks latest) {
    while (!latest.isEmpty()) {
      oldestFirst.removeFirst().ack();
    }
  }
}
