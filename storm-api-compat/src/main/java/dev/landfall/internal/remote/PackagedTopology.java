package dev.landfall.internal.remote;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.plan.Submission;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import org.apache.storm.utils.Utils;

/**
 * A submission as a job's jar holds it. The jar also holds the classes that read it, so it needs no
 * migration.
 *
 * @param isPackaged whether Flink's own tools submit it, perhaps many times
 */
public record PackagedTopology(Submission submission, String engine, boolean isPackaged)
    implements Serializable {
  /** The last part of the name is the version of the format. */
  public static final String ENTRY = "META-INF/landfall/job-2";

  public static PackagedTopology read() throws IOException {
    try (InputStream in = PackagedTopology.class.getClassLoader().getResourceAsStream(ENTRY)) {
      return Utils.javaDeserialize(
          requireNonNull(in, "The jar has no topology. Make it with 'landfall package'.")
              .readAllBytes(),
          PackagedTopology.class);
    }
  }
}
