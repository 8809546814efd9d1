package dev.landfall.cli.internal.check;

import dev.landfall.cli.internal.check.Finding.Severity;
import java.util.List;
import java.util.Locale;

/** Whether a topology can be moved. */
public enum CheckVerdict {
  READY,
  READY_WITH_WARNINGS,
  BLOCKED;

  public static CheckVerdict of(List<Finding> findings) {
    if (has(findings, Severity.BLOCKER)) {
      return BLOCKED;
    }
    return has(findings, Severity.WARNING) ? READY_WITH_WARNINGS : READY;
  }

  /** The words that users see, such as "ready with warnings". */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private static boolean has(List<Finding> findings, Severity severity) {
    return findings.stream()
        .anyMatch(finding -> finding.isOpen() && finding.severity() == severity);
  }
}
