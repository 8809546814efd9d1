package dev.landfall.cli.internal.oldjars;

import java.io.IOException;

/** An entry of a jar cannot be unpacked. The message is for the user. */
public final class DamagedEntry extends IOException {
  private static final long serialVersionUID = 1L;

  DamagedEntry(String jar, String entry, String reason) {
    super(
        "The entry %s of %s is damaged (%s). Build or copy the jar again."
            .formatted(entry, jar, reason));
  }
}
