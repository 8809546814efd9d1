package dev.landfall.flink.internal;

import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.util.function.ThrowingRunnable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets other threads have an operator's own thread run one piece of work. Signals that come before
 * it has run count as one.
 */
final class MailSignal {
  private static final Logger LOG = LoggerFactory.getLogger(MailSignal.class);

  private final MailboxExecutor mailbox;
  private final ThrowingRunnable<InterruptedException> work;
  private final AtomicBoolean isPosted = new AtomicBoolean();

  MailSignal(MailboxExecutor mailbox, ThrowingRunnable<InterruptedException> work) {
    this.mailbox = mailbox;
    this.work = work;
  }

  /** Never blocks. */
  void post() {
    if (!isPosted.getAndSet(true)) {
      try {
        mailbox.execute(
            () -> {
              isPosted.set(false);
              work.run();
            },
            "take the executors' output");
      } catch (RejectedExecutionException e) {
        LOG.debug("The subtask is closing", e);
      }
    }
  }
}
