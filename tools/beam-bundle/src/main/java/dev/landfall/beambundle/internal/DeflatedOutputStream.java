package dev.landfall.beambundle.internal;

import java.io.OutputStream;
import java.util.zip.DeflaterOutputStream;

/** Takes the place of {@code SnappyOutputStream}. */
public final class DeflatedOutputStream extends DeflaterOutputStream {
  public DeflatedOutputStream(OutputStream out) {
    super(out);
  }
}
