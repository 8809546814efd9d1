package dev.landfall.cli.internal.check;

import java.util.Optional;

/**
 * One thing that the owner of a topology should know before moving it.
 *
 * @param code stays the same in every release
 * @param component is empty if it concerns the whole topology
 */
public record Finding(
    String code, Severity severity, Optional<String> component, String cause, String remedy) {
  /** In rising order. The highest among a topology's findings gives its verdict. */
  public enum Severity {
    NOTE,
    WARNING,
    BLOCKER
  }
}
