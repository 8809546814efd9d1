package dev.landfall.beam.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.internal.transport.BatchRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SequencerTest {
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void shuffledAndRepeatedBatchesComeOutOnceAndInOrder(long seed) {
    List<Long> numbers = new ArrayList<>(LongStream.range(0, 400).map(n -> n / 2).boxed().toList());
    Collections.shuffle(numbers, new Random(seed));
    Sequencer sequencer = new Sequencer();

    List<Long> handles =
        numbers.stream()
            .flatMap(
                n ->
                    sequencer
                        .accept(new SequencedBatch(n, new BatchRecord(0, 0, 1, n, new byte[0])))
                        .stream())
            .map(BatchRecord::handle)
            .toList();

    assertThat(handles).isEqualTo(LongStream.range(0, 200).boxed().toList());
    assertThat(sequencer.heldBack()).isZero();
  }
}
