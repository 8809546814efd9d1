package dev.landfall.internal.remote;

import dev.landfall.internal.launch.Engine;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A minor version of Flink, such as 1.20. It touches none of Flink's classes, so it can refuse any
 * Flink.
 */
public record FlinkRelease(int major, int minor) {
  private static final Pattern VERSION = Pattern.compile("(\\d{1,4})\\.(\\d{1,4}).*");

  /**
   * {@code whose} starts the message with which a version that Landfall does not run on is refused.
   */
  public static FlinkRelease require(String version, String whose) {
    Matcher parts = VERSION.matcher(version);
    if (parts.matches()) {
      FlinkRelease release =
          new FlinkRelease(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
      if (release.major == 2 || release.equals(new FlinkRelease(1, 20))) {
        return release;
      }
    }
    throw new Engine.Refusal(
        "%s Flink %s, but Landfall runs on Flink 1.20 and 2. Use one of those."
            .formatted(whose, version));
  }

  /** Returns that of the Flink which {@code loader} has. */
  public static FlinkRelease requireIn(ClassLoader loader, String whose) {
    try {
      return require(
          String.valueOf(
              loader
                  .loadClass("org.apache.flink.runtime.util.EnvironmentInformation")
                  .getMethod("getVersion")
                  .invoke(null)),
          whose);
    } catch (ReflectiveOperationException | LinkageError e) {
      throw new Engine.Refusal(
          "%s no whole Flink (%s). Use a distribution of Flink 1.20 or 2.".formatted(whose, e));
    }
  }

  public boolean isFlink1() {
    return major == 1;
  }

  @Override
  public String toString() {
    return major + "." + minor;
  }
}
