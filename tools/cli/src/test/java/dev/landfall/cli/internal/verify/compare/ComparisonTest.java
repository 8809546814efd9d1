package dev.landfall.cli.internal.verify.compare;

import static dev.landfall.cli.internal.verify.compare.Precision.BY_TASK;
import static dev.landfall.cli.internal.verify.compare.Precision.IN_ORDER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.internal.verify.compare.ChannelResult.Result;
import dev.landfall.cli.internal.verify.trial.Delivery;
import dev.landfall.cli.internal.verify.trial.TrialOutcome;
import dev.landfall.cli.internal.verify.trial.TupleText;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComparisonTest {
  /**
   * Each tuple is its sender, its value and its task, as in "ax1". The receiver is the next letter.
   */
  private static List<Delivery> deliveries(String tuples) {
    return Stream.of(tuples.split(" ", -1))
        .map(
            tuple ->
                new Delivery(
                    0,
                    tuple.substring(0, 1),
                    "default",
                    Character.toString(tuple.charAt(0) + 1),
                    9,
                    tuple.charAt(2) - '0',
                    new TupleText(tuple.substring(1, 2))))
        .toList();
  }

  private static DeliveryTrace trace(String tuples) {
    return trace(tuples, tuples, List.of());
  }

  private static DeliveryTrace trace(String sent, String executed, List<Delivery> keyedByIdentity) {
    return new DeliveryTrace(
        new TrialOutcome(
            List.of(),
            deliveries(sent),
            deliveries(executed),
            keyedByIdentity,
            List.of(),
            List.of(),
            null,
            false),
        0);
  }

  private static ChannelResult compare(DeliveryTrace storm, DeliveryTrace engine) {
    return Comparison.of(List.of(from('a', BY_TASK, false)), storm, storm, engine).get(0);
  }

  @Test
  void aTupleMustBeTheSameBothAsSentAndAsExecuted() {
    assertThat(compare(trace("ax1"), trace("ay1", "ax1", List.of())).result())
        .isEqualTo(Result.DIFFERENT);
    assertThat(compare(trace("ax1"), trace("ax1", "ax2", List.of())).result())
        .isEqualTo(Result.DIFFERENT);
  }

  @Test
  void aKeyThatHashesByIdentityExcusesAnotherTaskButNoOtherValues() {
    DeliveryTrace storm = trace("ax1", "ax1", deliveries("ax1"));

    assertThat(compare(storm, trace("ax2")).reason()).contains("enum");
    assertThat(compare(storm, trace("ay2")).result()).isEqualTo(Result.DIFFERENT);
  }

  private static Channel from(char sender, Precision precision, boolean isClocked) {
    return new Channel(
        "" + sender, "default", Character.toString(sender + 1), "fields", precision, isClocked);
  }

  @ParameterizedTest
  @CsvSource({
    // precision, Storm, Storm again, engine
    "IN_ORDER, ax1 ay2,     ax1 ay2,     ay2 ax1,     EQUAL,",
    "IN_ORDER, ax1 ay1,     ax1 ay1,     ay1 ax1,     DIFFERENT, REORDERED",
    "IN_ORDER, ax1 ay1,     ay1 ax1,     ay1 ax1,     EQUAL,",
    "BY_TASK,  ax1 ay1,     ax1 ay1,     ay1 ax1,     EQUAL,",
    "BY_TASK,  ax1 ay1,     ax1 ay1,     ax1 ay2,     DIFFERENT, MISROUTED",
    "BY_TASK,  ax1,         ax2,         ax1,         NOT_DETERMINISTIC, MISROUTED",
    "TOTALS,   ax1 ay1,     ax2 ay2,     ax1 ay2,     EQUAL,",
    "TOTALS,   ax1 ax1 ay1, ax1 ax1 ay1, ax1 ay1,     DIFFERENT, MISSING",
    "TOTALS,   ax1 ay1,     ax1 ay1,     ax1 ax1 ay1, DIFFERENT, EXTRA",
    "TOTALS,   ax1,         ax1,         az1,         DIFFERENT, CHANGED",
    "TOTALS,   ax1,         ay1,         az1,         NOT_DETERMINISTIC, CHANGED",
    "TOTALS,   a?1,         a?1,         a?1,         NOT_COMPARED,",
    "TOTALS,   bx1,         bx1,         bx1,         NO_TUPLES,",
  })
  void oneChannel(
      Precision precision,
      String storm,
      String again,
      String engine,
      Result result,
      TupleDifference.Kind kind) {
    ChannelResult row =
        Comparison.of(
                List.of(from('a', precision, false)), trace(storm), trace(again), trace(engine))
            .get(0);

    assertThat(row.result()).isEqualTo(result);
    assertThat(row.difference() == null ? null : row.difference().kind()).isEqualTo(kind);
  }

  @Test
  void onlyTheFirstComponentIsBlamedForChance() {
    List<ChannelResult> rows =
        Comparison.of(
            List.of(
                from('a', BY_TASK, false),
                from('b', BY_TASK, false),
                from('c', BY_TASK, false),
                from('e', BY_TASK, false)),
            trace("ax1 bx1 cx1 ex1"),
            trace("ay1 bx1 cx1 ex1"),
            trace("az1 bx1 cz1 ez1"));

    assertThat(rows)
        .extracting(ChannelResult::result)
        .containsExactly(
            Result.NOT_DETERMINISTIC, Result.EQUAL, Result.NOT_COMPARED, Result.DIFFERENT);
    assertThat(rows.get(2).reason()).contains("\"a\"");
  }

  @Test
  void aClockExcusesOtherValuesButNoOtherTask() {
    List<Channel> clocked = List.of(from('a', IN_ORDER, true));
    DeliveryTrace storm = trace("ax1");

    assertThat(Comparison.of(clocked, storm, storm, trace("ay1")).get(0).result())
        .isEqualTo(Result.NOT_COMPARED);
    assertThat(Comparison.of(clocked, storm, storm, trace("ax2")).get(0).result())
        .isEqualTo(Result.DIFFERENT);
  }

  @Test
  void aMisroutedKeyCountsEvenWhereOnlyTotalsAreCompared() {
    List<Delivery> tuples = deliveries("ax1");
    var misrouted =
        new TrialOutcome(
            List.of(),
            tuples,
            tuples,
            List.of(),
            List.of(new TrialOutcome.Misrouting(tuples.get(0), 2)),
            List.of(),
            null,
            false);

    ChannelResult row =
        Comparison.of(
                List.of(from('a', Precision.TOTALS, false)),
                trace("ax2"),
                trace("ax2"),
                new DeliveryTrace(misrouted, 0))
            .get(0);

    assertThat(row.result()).isEqualTo(Result.DIFFERENT);
    assertThat(row.difference().expected().toTask()).isEqualTo(2);
  }

  @Test
  void aLongValueIsShownWhereItDiffers() {
    Function<String, List<Delivery>> run =
        end ->
            List.of(
                new Delivery(
                    0,
                    "a",
                    "s",
                    "b",
                    1,
                    2,
                    TupleText.of(
                        end,
                        List.of(
                            new TupleText.Part("n", "n", "1"),
                            new TupleText.Part("page", "page.body", "x".repeat(500) + end)))));

    assertThat(FieldDifference.between(run.apply("early"), run.apply("late")))
        .containsExactly(
            new FieldDifference(
                "page.body", "..." + "x".repeat(40) + "early", "..." + "x".repeat(40) + "late"));
  }

  @Test
  void aTupleMustArriveWhereItsEmitHasSentItEvenWhereOnlyTotalsAreCompared() {
    assertThat(
            Comparison.of(
                List.of(from('a', Precision.TOTALS, false)),
                trace("ax1"),
                trace("ax1"),
                trace("ax2", "ax3", List.of())))
        .extracting(ChannelResult::result)
        .containsExactly(Result.DIFFERENT);
  }

  /** Each tuple is its paths and their values, as in "a=1,b.c=2". */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "w=x,n=1 w=y,n=2 | w=x,n=2 w=y,n=1 | n",
        "m.at.17=1,m.size=1 | m.at.18=1,m.size=1 | m.at.*",
        "w=x,n=1 w=y,n=2 | w=y,n=2 w=x,n=1 | "
      })
  void aFieldIsNamedSoThatIgnoringItWillDoInTheNextRun(String first, String second, String path) {
    Function<String, List<Delivery>> run =
        tuples ->
            Stream.of(tuples.split(" ", -1))
                .map(
                    tuple ->
                        new Delivery(
                            0,
                            "a",
                            "s",
                            "b",
                            1,
                            2,
                            TupleText.of(
                                tuple,
                                Stream.of(tuple.split(",", -1))
                                    .map(
                                        part ->
                                            new TupleText.Part(
                                                part.substring(0, 1),
                                                part.split("=", -1)[0],
                                                part.split("=", -1)[1]))
                                    .toList())))
                .toList();

    assertThat(FieldDifference.between(run.apply(first), run.apply(second)))
        .map(FieldDifference::path)
        .isEqualTo(Stream.ofNullable(path).toList());
  }
}
