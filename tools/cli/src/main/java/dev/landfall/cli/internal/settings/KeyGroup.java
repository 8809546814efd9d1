package dev.landfall.cli.internal.settings;

import java.util.List;

/**
 * Keys of Storm's that fare alike under Landfall. Each is spelled out, since an application may use
 * any other key, whatever it starts with.
 *
 * @param reason as in {@link Setting}
 */
record KeyGroup(Effect effect, String reason, List<String> keys) {
  /** Takes the keys with white space between them. */
  KeyGroup(Effect effect, String reason, String keys) {
    this(effect, reason, List.of(keys.strip().split("\\s+", -1)));
  }
}
