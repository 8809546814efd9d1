package dev.landfall.internal.executor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.apache.storm.trident.tuple.ConsList;
import org.apache.storm.trident.tuple.TridentTupleView;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;

class TridentValuesTest {
  private static final Fields FIELDS = new Fields("word", "count");

  @Test
  void aViewBecomesAListOfTheSameObjects() {
    Object word = new Object();
    List<Object> view =
        new ConsList("batch", TridentTupleView.createFreshTuple(FIELDS, new Values(word, null)));

    assertThat(TridentValues.flatten(view))
        .isInstanceOf(ArrayList.class)
        .containsExactly("batch", word, null);
  }

  @Test
  void aViewThatLacksAValueStillLeaves() {
    List<Object> view =
        new ConsList("batch", TridentTupleView.createFreshTuple(FIELDS, new Values("word")));

    assertThat(TridentValues.flatten(view) == view).isTrue();
  }

  @Test
  void aBoltsOwnValuesPassByReference() {
    List<Object> values = new Values("word");

    assertThat(TridentValues.flatten(values)).isSameAs(values);
  }
}
