package dev.landfall.beambundle.internal;

import java.io.InputStream;
import java.util.zip.InflaterInputStream;

/** Takes the place of {@code SnappyInputStream}. */
public final class DeflatedInputStream extends InflaterInputStream {
  public DeflatedInputStream(InputStream in) {
    super(in);
  }
}
