package dev.landfall.cli.internal.report;

/** The values of {@code --format}. */
public enum Format {
  TEXT,
  JSON
}
