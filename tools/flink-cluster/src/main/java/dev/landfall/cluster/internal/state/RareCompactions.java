package dev.landfall.cluster.internal.state;

import java.util.Collection;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.DBOptions;

/**
 * Each checkpoint adds a sorted run, and uploads again whatever RocksDB has merged. The store is
 * read only when a worker starts, so it can afford many runs, and then seldom merges a large one.
 * Flink has no setting for their number.
 */
@SuppressWarnings("deprecation") // Flink 1.20 has the interface only under its old name.
public final class RareCompactions
    implements org.apache.flink.contrib.streaming.state.RocksDBOptionsFactory {
  private static final long serialVersionUID = 1L;
  private static final int RUNS = 80;

  @Override
  public DBOptions createDBOptions(DBOptions options, Collection<AutoCloseable> toClose) {
    return options;
  }

  @Override
  public ColumnFamilyOptions createColumnOptions(
      ColumnFamilyOptions options, Collection<AutoCloseable> toClose) {
    return options
        .setLevel0FileNumCompactionTrigger(RUNS)
        .setLevel0SlowdownWritesTrigger(3 * RUNS)
        .setLevel0StopWritesTrigger(4 * RUNS);
  }
}
