package dev.landfall.cli.internal.oldjars;

/**
 * A class, with the oldest Java that can load it.
 *
 * @param name with dots
 * @param release as for {@code javac --release}, such as 21
 */
public record ClassRelease(String name, int release) {}
