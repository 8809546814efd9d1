package dev.landfall.dist;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

/** Writes 200 consecutive numbers a second to a topic, until it is closed. */
final class KafkaLoad implements AutoCloseable {
  private static final int BURST = 20;

  private final AtomicInteger produced;
  private final FutureTask<Void> writer;
  private volatile boolean isClosed;

  /** Goes on from {@code produced}, and keeps it at the number of records in the topic. */
  KafkaLoad(KafkaBroker broker, String topic, AtomicInteger produced) {
    this.produced = produced;
    writer = new FutureTask<>(() -> write(broker, topic));
    new Thread(writer, "Kafka load").start();
  }

  private Void write(KafkaBroker broker, String topic) throws InterruptedException {
    while (!isClosed) {
      broker.produce(topic, produced.get(), produced.get() + BURST);
      produced.addAndGet(BURST);
      Thread.sleep(100);
    }
    return null;
  }

  @Override
  public void close() throws ExecutionException, InterruptedException {
    isClosed = true;
    writer.get();
  }
}
