package dev.landfall.cli.internal.settings;

/** What a setting does under Landfall. */
public enum Effect {
  /** The same as on Storm. */
  HONOURED,
  /** It serves its purpose by other means. */
  TRANSLATED,
  NONE
}
