package dev.landfall.internal.acking;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.internal.metrics.Counts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class LedgerPropertiesTest {
  private record Ack(long root, long edges) {}

  @Property(seed = "1", tries = 200)
  void aTreeEndsWithItsLastAckInAnyOrder(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 100) int trees) {
    Random random = new Random(seed);
    Ledger ledger = new Ledger();
    List<Ack> acks = new ArrayList<>();
    for (int i = 0; i < trees; i++) {
      long root = Ids.root(1 + random.nextInt(3), seed + i);
      ledger.open(tree(root), emit(root, 1 + random.nextInt(3), 3, random, acks));
    }
    Collections.shuffle(acks, random);
    Map<Long, Long> missing =
        new HashMap<>(acks.stream().collect(groupingBy(Ack::root, counting())));

    for (Ack ack : acks) {
      boolean isLast = missing.merge(ack.root(), -1L, Long::sum) == 0;
      assertThat(rootOf(ledger.ack(ack.root(), ack.edges()))).isEqualTo(isLast ? ack.root() : null);
    }

    assertThat(ledger.size()).isZero();
  }

  @Property(seed = "2", tries = 200)
  void eachTreeLeavesOnceByAckFailOrTimeout(@ForAll long seed) {
    Random random = new Random(seed);
    Ledger ledger = new Ledger();
    // For each pending root, whether a period has ended since its clock started.
    Map<Long, Boolean> model = new TreeMap<>();
    int opened = 0;

    for (int step = 0; step < 1000; step++) {
      long root = Ids.root(1, opened - random.nextInt(60));
      int action = random.nextInt(100);
      if (action < 50) {
        ledger.open(tree(Ids.root(1, ++opened)), 7);
        model.put(Ids.root(1, opened), false);
      } else if (action < 85) {
        Tree ended = action < 70 ? ledger.ack(root, 7) : ledger.fail(root);
        assertThat(rootOf(ended)).isEqualTo(model.remove(root) == null ? null : root);
      } else if (action < 98) {
        ledger.resetTimeout(root);
        model.replace(root, false);
      } else {
        assertThat(ledger.expire().stream().map(Tree::root).toList())
            .isEqualTo(model.keySet().stream().filter(model::get).toList());
        model.values().removeIf(isOld -> isOld);
        model.replaceAll((pending, isOld) -> true);
      }
      assertThat(ledger.size()).isEqualTo(model.size());
    }
  }

  @Property(seed = "3")
  void aRootNamesItsSpout(
      @ForAll @IntRange(min = 1, max = 100_000) int task, @ForAll long sequence) {
    assertThat(Ids.spoutTask(Ids.root(task, sequence))).isEqualTo(task);
  }

  /**
   * Adds the acks of some tuples and their descendants, and returns the XOR of the tuples' edges.
   */
  private static long emit(long root, int tuples, int depth, Random random, List<Ack> acks) {
    long edges = 0;
    // As copies of one broadcast, whose ids must not cancel each other out.
    long broadcast = random.nextLong();
    for (int task = 1; task <= tuples; task++) {
      long edge = Ids.edgeOfCopy(broadcast, task);
      acks.add(
          new Ack(
              root,
              edge ^ emit(root, depth == 0 ? 0 : random.nextInt(5), depth - 1, random, acks)));
      edges ^= edge;
    }
    return edges;
  }

  private static Tree tree(long root) {
    return new Tree(root, "id", new Counts(), 0);
  }

  private static Long rootOf(Tree tree) {
    return tree == null ? null : tree.root();
  }
}
