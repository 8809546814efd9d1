package dev.landfall.conformance.internal.report;

import dev.landfall.conformance.Difference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one engine fared with one rule.
 *
 * @param failure why it failed, or null
 * @param differences those of the rule's differences that the engine claims
 */
public record RuleResult(
    String rule,
    String title,
    String engine,
    @Nullable String failure,
    List<Difference> differences) {
  /** Returns {@code pass}, {@code fail}, or {@code differs} for a pass by an allowed difference. */
  public String verdict() {
    if (failure != null) {
      return "fail";
    }
    return differences.isEmpty() ? "pass" : "differs";
  }
}
