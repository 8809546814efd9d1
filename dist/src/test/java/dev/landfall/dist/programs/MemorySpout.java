package dev.landfall.dist.programs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/**
 * Takes 200 ids a second from a source that never delivers one again, and replays them from memory.
 * A new copy records as "dropped" the range in which the old copy's pending ids were.
 */
final class MemorySpout extends BaseRichSpout {
  private static final int BURST = 20;

  private final TreeSet<Long> pending = new TreeSet<>();
  private final ArrayDeque<Long> unsent = new ArrayDeque<>();
  private transient SpoutOutputCollector out;
  private transient TaskLog log;
  private long next;
  private long dueNanos;

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
    out = collector;
    log = new TaskLog(conf, context);
    dueNanos = System.nanoTime();
    try {
      long[] progress = Numbers.progress(log.folder);
      next = progress[1];
      log.write("dropped", progress[0] + " " + next);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    TaskLog.replace(log.folder.resolve("spout"), Long.toString(TaskLog.PID));
  }

  @Override
  public void nextTuple() {
    if (System.nanoTime() - dueNanos >= 0) {
      dueNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(100);
      take();
    }
    Long id = unsent.poll();
    if (id != null) {
      out.emit(new Values(id), id);
    }
  }

  private void take() {
    log.recordInput();
    for (int i = 0; i < BURST; i++) {
      pending.add(next);
      unsent.add(next++);
    }
    TaskLog.replace(log.folder.resolve("progress"), pending.first() + " " + next);
  }

  @Override
  public void ack(Object id) {
    pending.remove((Long) id);
  }

  @Override
  public void fail(Object id) {
    log.write("failed", id);
    unsent.add((Long) id);
  }

  @Override
  public void close() {
    log.write("end", "close");
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("id"));
  }
}
