package dev.landfall.internal.acking;

import dev.landfall.internal.metrics.Counts;
import org.apache.storm.utils.RotatingMap;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * Opens a tree, and completes the oldest with ten acks. The peer is the map that Storm's acker
 * keeps its trees in, without the tuples that carry acks to it.
 */
@State(Scope.Thread)
public class LedgerBenchmark {
  private static final int ACKS = 10;
  private static final long ALL_EDGES = (1 << ACKS) - 1;

  @Param({"10000", "1000000"})
  public int pending;

  private final Counts counts = new Counts();
  private final Ledger ledger = new Ledger();
  private final RotatingMap<Long, long[]> map = new RotatingMap<>(3);
  private long next;

  @Setup
  public void fill() {
    for (; next < pending; next++) {
      ledger.open(new Tree(Ids.root(1, next), this, counts, 0), ALL_EDGES);
      map.put(stormsRoot(next), new long[] {ALL_EDGES});
    }
  }

  @Benchmark
  public Tree landfall() {
    ledger.open(new Tree(Ids.root(1, next), this, counts, 0), ALL_EDGES);
    long oldest = Ids.root(1, next++ - pending);
    Tree completed = null;
    for (int ack = 0; ack < ACKS; ack++) {
      completed = ledger.ack(oldest, 1 << ack);
    }
    return completed;
  }

  @Benchmark
  public Object storm() {
    map.put(stormsRoot(next), new long[] {ALL_EDGES});
    Long oldest = stormsRoot(next++ - pending);
    Object completed = null;
    for (int ack = 0; ack < ACKS; ack++) {
      long[] edges = map.get(oldest);
      edges[0] ^= 1 << ack;
      completed = edges[0] == 0 ? map.remove(oldest) : null;
    }
    return completed;
  }

  /** Storm draws them at random. */
  private static long stormsRoot(long sequence) {
    return Ids.edgeOfCopy(sequence, 0);
  }
}
