package dev.landfall.internal.acking;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The pending trees of one spout executor. Each tree leaves it exactly once, and an ack or fail for
 * a tree that has left is ignored. Not thread safe.
 *
 * <p>It is a hash table with linear probing, because boxing a root for each ack would cost more
 * than the rest of acking.
 */
public final class Ledger {
  private int bits = 4;
  private @Nullable Tree[] table = new Tree[1 << bits];
  private int size;
  private int period;

  /** Where the last ack's tree was. The acks of one tree tend to come together. */
  private int lastSlot;

  public int size() {
    return size;
  }

  /** Starts to track {@code tree}, given the XOR of the edges to its first tuples. */
  public void open(Tree tree, long edges) {
    tree.edges = edges;
    tree.period = period;
    if (++size * 2 > table.length) {
      grow();
    }
    table[find(tree.root())] = tree;
  }

  /** Applies one ack, and returns the tree if that completed it. */
  public @Nullable Tree ack(long root, long edges) {
    Tree tree = table[lastSlot];
    if (tree == null || tree.root() != root) {
      lastSlot = find(root);
      tree = table[lastSlot];
      if (tree == null) {
        return null;
      }
    }
    tree.edges ^= edges;
    return tree.edges == 0 ? remove(lastSlot) : null;
  }

  /** Returns the tree if it was still pending. */
  public @Nullable Tree fail(long root) {
    int slot = find(root);
    return table[slot] == null ? null : remove(slot);
  }

  public void resetTimeout(long root) {
    Tree tree = table[find(root)];
    if (tree != null) {
      tree.period = period;
    }
  }

  /**
   * Ends a timeout period, and returns the trees that were pending all through it, oldest first.
   */
  public List<Tree> expire() {
    List<Tree> expired = removeIf(tree -> tree.period != period);
    period++;
    return expired;
  }

  /** Returns the trees that have left, oldest first. */
  public List<Tree> removeIf(Predicate<Tree> test) {
    List<Tree> removed = new ArrayList<>();
    for (Tree tree : table) {
      if (tree != null && test.test(tree)) {
        removed.add(tree);
      }
    }
    removed.forEach(tree -> remove(find(tree.root())));
    removed.sort(Comparator.comparingLong(Tree::root));
    return removed;
  }

  /** Returns the slot that holds {@code root}, or the free one where it would go. */
  private int find(long root) {
    int slot = Ids.slot(root, bits);
    for (Tree tree = table[slot]; tree != null && tree.root() != root; tree = table[slot]) {
      slot = (slot + 1) & (table.length - 1);
    }
    return slot;
  }

  /** Frees a slot, and moves up each later entry that the gap would hide from {@link #find}. */
  private @Nullable Tree remove(int slot) {
    Tree removed = table[slot];
    int mask = table.length - 1;
    int gap = slot;
    int next = (gap + 1) & mask;
    for (Tree tree = table[next]; tree != null; tree = table[next]) {
      if (((next - Ids.slot(tree.root(), bits)) & mask) >= ((next - gap) & mask)) {
        table[gap] = tree;
        gap = next;
      }
      next = (next + 1) & mask;
    }
    table[gap] = null;
    size--;
    return removed;
  }

  private void grow() {
    @Nullable Tree[] old = table;
    table = new Tree[1 << ++bits];
    for (Tree tree : old) {
      if (tree != null) {
        table[find(tree.root())] = tree;
      }
    }
  }
}
