package dev.landfall.internal.workerprocess;

import dev.landfall.TopologyFailedException;
import dev.landfall.internal.executor.Executor;
import dev.landfall.internal.link.Closing;
import dev.landfall.internal.link.Connection;
import dev.landfall.internal.link.Daemons;
import dev.landfall.internal.link.LinkId;
import dev.landfall.internal.link.RecordReceiver;
import dev.landfall.internal.link.RecordSender;
import dev.landfall.internal.state.StateClient;
import dev.landfall.internal.transport.BatchRecord;
import dev.landfall.internal.transport.ChunkArrays;
import dev.landfall.internal.transport.FeedbackChannel;
import dev.landfall.internal.transport.FeedbackQueue;
import dev.landfall.internal.transport.Inboxes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ServerSocketChannel;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.storm.shade.com.google.common.collect.Iterators;
import org.apache.storm.shade.com.google.common.util.concurrent.Uninterruptibles;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The worker's end of its links. Each has a thread, which puts batch records into the inboxes or
 * takes them from the executors. A subtask that has restarted connects again, and so ends the
 * thread of its earlier link.
 */
final class LinkServer {
  private static final Logger LOG = LoggerFactory.getLogger(LinkServer.class);
  private static final long FLOOD_WAIT_NANOS = 500_000;

  private final Inboxes inboxes;
  private final List<Executor> executors;
  private final FeedbackQueue feedback = new FeedbackQueue();
  private final StateClient stateClient;
  private final FeedbackQueue toStore = new FeedbackQueue();
  private final Map<LinkId, Thread> threads = new HashMap<>();

  /** {@code executors} must be complete before {@link #serve}. */
  LinkServer(Inboxes inboxes, List<Executor> executors, StateClient stateClient) {
    this.inboxes = inboxes;
    this.stateClient = stateClient;
    stateClient.connect(toStore::add);
    this.executors = executors;
  }

  FeedbackChannel feedbackChannel() {
    return new FeedbackChannel() {
      @Override
      public void send(BatchRecord record) {
        feedback.add(record);
      }

      @Override
      public boolean isFull() {
        return feedback.isFull();
      }
    };
  }

  /** Never returns. A link begins with its id, which the worker repeats once it is the only one. */
  void serve(ServerSocketChannel server) {
    while (true) {
      Connection connection;
      try {
        connection = new Connection(server.accept());
      } catch (IOException e) {
        throw new UncheckedIOException("The worker cannot take a link from its TaskManager", e);
      }
      try {
        LinkId id = connection.readMessage(LinkId.class);
        Thread earlier = threads.get(id);
        if (earlier != null) {
          earlier.interrupt();
          Uninterruptibles.joinUninterruptibly(earlier);
        }
        threads.put(
            id,
            Daemons.start(
                (id.isInput() ? "into-" : "out-of-") + id.component(),
                () -> carry(id, connection)));
      } catch (IOException e) {
        LOG.debug("A link has ended before it began", e);
        Closing.quietly(connection);
      }
    }
  }

  private void carry(LinkId id, Connection connection) {
    try (connection;
        RecordReceiver records = new RecordReceiver(connection)) {
      connection.sendMessage(id);
      List<Executor> own =
          executors.stream()
              .filter(each -> each.spec().component().equals(id.component()))
              .toList();
      if (id.isInput() && id.isState()) {
        while (true) {
          stateClient.receive(records.read());
        }
      } else if (id.isInput()) {
        deliverAll(records, own);
      } else if (id.isOfComponent()) {
        sendOutput(connection, own);
      } else {
        sendAll(id.isState() ? toStore : feedback, connection);
      }
    } catch (IOException | InterruptedException | TopologyFailedException e) {
      LOG.debug("The link {} has ended", id, e);
    }
  }

  /** The feedback channel has no {@code receivers}, and so never waits. */
  private void deliverAll(RecordReceiver records, List<Executor> receivers)
      throws IOException, InterruptedException {
    while (true) {
      BatchRecord record = records.read();
      if (record.task() == BatchRecord.EVERY_TASK) {
        receivers.forEach(
            each -> each.spec().tasks().forEach(task -> inboxes.deliver(record, task)));
      } else {
        inboxes.deliver(record, record.task());
      }
      ChunkArrays.recycle(record);
      for (Executor receiver : receivers) {
        while (receiver.isFlooded()) {
          TimeUnit.NANOSECONDS.sleep(FLOOD_WAIT_NANOS);
        }
      }
    }
  }

  private static void sendAll(FeedbackQueue queue, Connection connection)
      throws IOException, InterruptedException {
    RecordSender sender = new RecordSender(connection, queue::poll);
    queue.onReady(sender::signal);
    sender.run();
  }

  /** The executors take turns, so that a fast one keeps none of the others waiting. */
  private static void sendOutput(Connection connection, List<Executor> executors)
      throws IOException, InterruptedException {
    Iterator<Executor> turns = Iterators.cycle(executors);
    RecordSender sender =
        new RecordSender(
            connection,
            () -> {
              BatchRecord record = null;
              for (int i = 0; i < executors.size() && record == null; i++) {
                record = turns.next().pollOutput();
              }
              return record;
            });
    executors.forEach(executor -> executor.onReady(sender::signal));
    sender.run();
  }
}
