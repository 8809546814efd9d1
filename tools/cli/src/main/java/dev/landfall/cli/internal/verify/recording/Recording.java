package dev.landfall.cli.internal.verify.recording;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/** What the spouts of a main's topologies emitted, in the order of each task. */
public record Recording(List<Source> sources, List<Emission> emissions) implements Serializable {
  /** The most that the values of one recording may take. */
  public static final int MAX_BYTES = 128 << 20;

  /**
   * One topology, as far as its tuples depend on it.
   *
   * @param kryoJson the settings with which the values were written, and must be read
   * @param spouts the streams and fields of each recorded spout, as text
   */
  public record Source(String name, String kryoJson, Map<String, String> spouts)
      implements Serializable {}

  public List<Emission> of(int topology, String spout) {
    return emissions.stream()
        .filter(each -> each.topology() == topology && each.spout().equals(spout))
        .toList();
  }

  /** Returns the last transaction in which a Trident spout of that topology emitted, or 0. */
  public long lastBatch(int topology) {
    return emissions.stream()
        .filter(each -> each.topology() == topology)
        .mapToLong(Emission::batch)
        .max()
        .orElse(0);
  }
}
