package dev.landfall.internal.state;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.storm.shade.com.google.common.collect.Iterators;
import org.apache.storm.state.KeyValueState;
import org.jspecify.annotations.Nullable;

/**
 * One namespace of a task's state. Like Storm's in-memory state it keeps the user's own objects,
 * and tells keys apart by {@code equals}. Beside each it keeps the bytes of the last commit, so a
 * commit costs only what has been touched. Thread safe.
 */
final class DurableKeyValueState<K, V> implements KeyValueState<K, V> {
  /**
   * A value of any other class may be changed without a {@code put}, so to get it is to touch it.
   */
  private static final Set<Class<?>> IMMUTABLE =
      Set.of(
          String.class,
          Long.class,
          Integer.class,
          Double.class,
          Boolean.class,
          Float.class,
          Short.class,
          Byte.class,
          Character.class,
          BigInteger.class,
          BigDecimal.class);

  private final class Cell {
    final K key;
    @Nullable String storedKey;

    /** Is null while it has not been decoded from {@link #committed}. */
    @Nullable V value;

    byte @Nullable [] committed;
    boolean isDeleted;
    boolean isTouched;

    Cell(K key) {
      this.key = key;
    }
  }

  private final String namespace;
  private final StateCodec codec;
  private final TaskState owner;
  private final Map<K, Cell> cells = new ConcurrentHashMap<>();
  private final Thread executor = Thread.currentThread();
  private boolean hasOtherThreads;
  private List<Cell> touched = new ArrayList<>();
  private Map<Cell, StoredEntry> prepared = new HashMap<>();

  DurableKeyValueState(
      String namespace, List<StoredEntry> loaded, StateCodec codec, TaskState owner) {
    this.namespace = namespace;
    this.codec = codec;
    this.owner = owner;
    for (StoredEntry entry : loaded) {
      Cell cell = new Cell(cast(codec.decode(entry.keyBytes())));
      cell.storedKey = entry.key();
      cell.committed = entry.value();
      cells.put(cell.key, cell);
    }
  }

  @Override
  public synchronized void put(K key, V value) {
    requireNonNull(value, "A value of the state is null. Delete its key instead.");
    Cell cell = cells.computeIfAbsent(key, Cell::new);
    cell.value = value;
    cell.isDeleted = false;
    touch(cell);
  }

  @Override
  public synchronized @Nullable V get(K key) {
    Cell cell = cells.get(key);
    return cell == null || cell.isDeleted ? null : valueOf(cell);
  }

  @Override
  public @Nullable V get(K key, @Nullable V defaultValue) {
    V value = get(key);
    return value != null ? value : defaultValue;
  }

  @Override
  public synchronized @Nullable V delete(K key) {
    V old = get(key);
    if (old != null) {
      Cell cell = requireNonNull(cells.get(key));
      cell.isDeleted = true;
      cell.value = null;
      touch(cell);
    }
    return old;
  }

  @Override
  public Iterator<Map.Entry<K, V>> iterator() {
    Iterator<Map.Entry<K, V>> present =
        Iterators.concat(
            Iterators.transform(
                cells.keySet().iterator(), key -> Stream.ofNullable(entryOf(key)).iterator()));
    return new Iterator<>() {
      private @Nullable K last;

      @Override
      public boolean hasNext() {
        return present.hasNext();
      }

      @Override
      public Map.Entry<K, V> next() {
        Map.Entry<K, V> entry = present.next();
        last = entry.getKey();
        return entry;
      }

      @Override
      public void remove() {
        if (last == null) {
          throw new IllegalStateException("Call next first.");
        }
        delete(last);
        last = null;
      }
    };
  }

  /**
   * A second call before a commit adds to the first. Transaction ids play no part, since acks
   * follow the changes.
   */
  @Override
  public synchronized void prepareCommit(long txid) {
    for (Cell cell : touched) {
      byte[] bytes = bytesOf(cell);
      if (Arrays.equals(bytes, cell.committed)) {
        prepared.remove(cell);
      } else {
        if (cell.storedKey == null) {
          cell.storedKey = StoredEntry.keyOf(namespace, codec.encode(cell.key));
        }
        prepared.put(cell, new StoredEntry(cell.storedKey, bytes));
      }
    }
    touched.forEach(
        cell -> {
          cell.isTouched = false;
          dropIfGone(cell);
        });
    touched = new ArrayList<>();
  }

  @Override
  public synchronized void commit(long txid) {
    if (hasOtherThreads) {
      // Storm gathers the acks after the prepare, so such a thread's may have come in with a later
      // change.
      prepareCommit(txid);
    }
    Map<Cell, StoredEntry> changes = prepared;
    prepared = new HashMap<>();
    changes.forEach(
        (cell, entry) -> {
          cell.committed = entry.value();
          dropIfGone(cell);
        });
    owner.onCommit(List.copyOf(changes.values()));
  }

  @Override
  public synchronized void commit() {
    prepareCommit(0);
    commit(0);
  }

  @Override
  public synchronized void rollback() {
    List<Cell> open = new ArrayList<>(touched);
    open.addAll(prepared.keySet());
    // A persistent window changes its partitions in place, and puts them only when it prepares.
    cells.values().stream()
        .filter(cell -> cell.value != null && !IMMUTABLE.contains(cell.value.getClass()))
        .forEach(open::add);
    touched = new ArrayList<>();
    prepared = new HashMap<>();
    boolean hasUndone = false;
    for (Cell cell : open) {
      cell.isTouched = false;
      if (hasChanged(cell)) {
        hasUndone = true;
        cell.value = null;
        cell.isDeleted = cell.committed == null;
      }
      dropIfGone(cell);
    }
    if (hasUndone) {
      owner.onRollback();
    }
  }

  synchronized List<StoredEntry> committedEntries() {
    return cells.values().stream()
        .filter(cell -> cell.committed != null)
        .map(cell -> new StoredEntry(requireNonNull(cell.storedKey), cell.committed))
        .toList();
  }

  private Map.@Nullable Entry<K, V> entryOf(K key) {
    V value = get(key);
    return value == null
        ? null
        : new AbstractMap.SimpleEntry<>(key, value) {
          @Override
          public V setValue(V next) {
            put(key, next);
            return super.setValue(next);
          }
        };
  }

  private V valueOf(Cell cell) {
    V value = cell.value;
    if (value == null) {
      value = cast(codec.decode(requireNonNull(cell.committed)));
      cell.value = value;
    }
    if (!IMMUTABLE.contains(value.getClass())) {
      touch(cell);
    }
    return value;
  }

  private byte @Nullable [] bytesOf(Cell cell) {
    if (cell.isDeleted) {
      return null;
    }
    return cell.value == null ? cell.committed : codec.encode(cell.value);
  }

  private boolean hasChanged(Cell cell) {
    try {
      return !Arrays.equals(bytesOf(cell), cell.committed);
    } catch (IllegalArgumentException cannotBeStored) {
      return true;
    }
  }

  private void touch(Cell cell) {
    hasOtherThreads |= !executor.equals(Thread.currentThread());
    if (!cell.isTouched) {
      cell.isTouched = true;
      touched.add(cell);
    }
  }

  private void dropIfGone(Cell cell) {
    if (cell.isDeleted
        && !cell.isTouched
        && cell.committed == null
        && !prepared.containsKey(cell)) {
      cells.remove(cell.key, cell);
    }
  }

  @SuppressWarnings({
    "unchecked",
    "TypeParameterUnusedInFormals"
  }) // Storm's API knows no types at run time.
  private static <T> T cast(Object decoded) {
    return (T) decoded;
  }
}
