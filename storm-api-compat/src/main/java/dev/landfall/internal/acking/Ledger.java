package dev.landfall.internal.acking;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The pending trees of one spout executor. Each tree leaves it exactly once, and an ack or fail for
 * a tree that has left is ignored. Not thread safe.
 *
 * <p>It is a hash table of its own, because boxing a root for each ack would cost more than the
 * rest of acking. Trees that were opened together are acked together, and lie side by side in it.
 */
public final class Ledger {
  private int bits = 4;
  private @Nullable Tree[] table = new Tree[1 << bits];
  private int size;
  private int period;

  /** The last ack's tree, while it is pending. The acks of one tree tend to come together. */
  private @Nullable Tree last;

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
    insert(tree);
  }

  /** Applies one ack, and returns the tree if that completed it. */
  public @Nullable Tree ack(long root, long edges) {
    Tree tree = last;
    if (tree == null || tree.root() != root) {
      tree = find(root);
      if (tree == null) {
        return null;
      }
    }
    tree.edges ^= edges;
    if (tree.edges == 0) {
      tree.isComplete = true;
      return remove(tree);
    }
    last = tree;
    return null;
  }

  /** Brings a tree into the cache. The caller stores the result, or the compiler drops the read. */
  public long prefetch(long root) {
    Tree tree = table[Ids.slot(root, bits)];
    // Its first and its last field may be in different cache lines.
    return tree == null ? 0 : tree.root() + (tree.next == null ? 0 : 1);
  }

  /** Returns the tree if it was still pending. */
  public @Nullable Tree fail(long root) {
    Tree tree = find(root);
    return tree == null ? null : remove(tree);
  }

  public void resetTimeout(long root) {
    Tree tree = find(root);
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
    for (Tree first : table) {
      for (Tree tree = first; tree != null; tree = tree.next) {
        if (test.test(tree)) {
          removed.add(tree);
        }
      }
    }
    removed.forEach(this::remove);
    removed.sort(Comparator.comparingLong(Tree::root));
    return removed;
  }

  private @Nullable Tree find(long root) {
    Tree tree = table[Ids.slot(root, bits)];
    while (tree != null && tree.root() != root) {
      tree = tree.next;
    }
    return tree;
  }

  private void insert(Tree tree) {
    int slot = Ids.slot(tree.root(), bits);
    tree.next = table[slot];
    table[slot] = tree;
  }

  @SuppressWarnings("ReferenceEquality")
  private Tree remove(Tree tree) {
    int slot = Ids.slot(tree.root(), bits);
    Tree before = requireNonNull(table[slot]);
    if (before == tree) {
      table[slot] = tree.next;
    } else {
      while (before.next != tree) {
        before = requireNonNull(before.next);
      }
      before.next = tree.next;
    }
    tree.next = null;
    last = null;
    size--;
    return tree;
  }

  private void grow() {
    @Nullable Tree[] old = table;
    table = new Tree[1 << ++bits];
    for (Tree first : old) {
      for (Tree tree = first, next; tree != null; tree = next) {
        next = tree.next;
        insert(tree);
      }
    }
  }
}
