package dev.landfall.internal.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.storm.shade.com.google.common.hash.Hashing;

/**
 * The id that Flink gives an operator with a uid. Savepoints fix the formula, but Flink 1.20 does
 * not offer it.
 */
public final class OperatorUids {
  private OperatorUids() {}

  public static byte[] hash(String uid) {
    return Hashing.murmur3_128(0).hashString(uid, UTF_8).asBytes();
  }
}
