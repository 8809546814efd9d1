package dev.landfall.dist.programs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.apache.storm.Config;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.TupleUtils;

/**
 * Counts its input in memory, and records each id with the count before it acks. The signal "FAULT
 * in N" causes that {@link BoltFault} in the task of index N. With the setting "leak.port" each
 * task starts threads that it never ends, and the first also keeps that port.
 */
final class CountBolt extends BaseRichBolt {
  private static final ExecutorService POOL = Executors.newSingleThreadExecutor();
  private static final List<ServerSocket> LEAKED_PORTS = new ArrayList<>();
  private static volatile boolean usesPool;

  private transient OutputCollector out;
  private transient TaskLog log;
  private transient ExecutorService shared;
  private transient Runnable inCleanup;
  private int index;
  private long count;

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    out = collector;
    shared = context.getSharedExecutor();
    log = new TaskLog(conf, context);
    index = context.getThisTaskIndex();
    inCleanup = () -> {};
    if (conf.get("leak.port") instanceof Number port) {
      leak(port.intValue());
    }
    log.recordWorker(index);
  }

  @Override
  public void execute(Tuple input) {
    log.recordInput();
    if (TupleUtils.isTick(input)) {
      return;
    }
    if (usesPool) {
      POOL.execute(() -> {});
    }
    for (BoltFault fault : BoltFault.values()) {
      if (log.consumeSignal(fault + " in " + index)) {
        log.write("held", input.getLong(0));
        cause(fault);
        return;
      }
    }
    log.write("count", input.getLong(0) + " " + ++count);
    out.ack(input);
  }

  private void cause(BoltFault fault) {
    switch (fault) {
      case HOLD -> {}
      case EXIT -> System.exit(7);
      case THROW_IN_OWN_THREAD -> new Thread(CountBolt::throwOnPurpose, "own thread").start();
      case EXHAUST_HEAP -> exhaustHeap();
      case THROW -> throwOnPurpose();
      case LEAVE_THREAD_AND_THROW -> {
        new Thread(CountBolt::hang, "leaked thread").start();
        throwOnPurpose();
      }
      case LEAVE_WORK_AND_THROW -> {
        shared.execute(CountBolt::hang);
        throwOnPurpose();
      }
      case USE_STATIC_POOL_AND_THROW -> {
        usePool();
        inCleanup = POOL::shutdown;
        throwOnPurpose();
      }
      case THROW_IN_CLEANUP -> inCleanup = CountBolt::throwOnPurpose;
      case HANG_IN_CLEANUP -> inCleanup = CountBolt::hang;
    }
  }

  private void leak(int port) {
    for (int i = 0; i < 20; i++) {
      new Thread(CountBolt::hang, "leaked thread").start();
    }
    if (index == 0) {
      try {
        LEAKED_PORTS.add(new ServerSocket(port, 0, InetAddress.getLoopbackAddress()));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static void usePool() {
    usesPool = true;
    POOL.execute(() -> {});
  }

  private static void exhaustHeap() {
    List<byte[]> kept = new ArrayList<>();
    while (kept.size() < Integer.MAX_VALUE) {
      kept.add(new byte[1 << 20]);
    }
  }

  private static void throwOnPurpose() {
    throw new IllegalStateException("Thrown on purpose");
  }

  private static void hang() {
    new Semaphore(0).acquireUninterruptibly();
  }

  @Override
  public void cleanup() {
    log.write("end", "cleanup");
    inCleanup.run();
  }

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return Map.of(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}
}
