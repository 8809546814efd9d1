package dev.landfall.cli.internal.explain;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TaskSharesTest {
  @ParameterizedTest
  @CsvSource({"0, 0, false", "74, 26, false", "75, 25, true", "19, 0, false", "0, 20, true"})
  void skewIsHalfAsMuchAgainAndTenTuplesMore(long first, long second, boolean isSkewed) {
    assertThat(new TaskShares(List.of(1, 2), List.of(first, second), false).isSkewed())
        .isEqualTo(isSkewed);
  }
}
