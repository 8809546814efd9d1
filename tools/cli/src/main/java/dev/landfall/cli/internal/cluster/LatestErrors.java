package dev.landfall.cli.internal.cluster;

import static java.util.stream.Collectors.joining;

import dev.landfall.cli.internal.report.Printable;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.remote.RemoteCluster;
import java.util.Map;
import java.util.TreeMap;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.thrift.TException;

/** The latest error of each component of a topology, of its workers, and of its job. */
final class LatestErrors {
  /** No component's id starts so. */
  private static final String JOB = "__job";

  private static final int LINES_OF_A_CAUSE = 12;

  private LatestErrors() {}

  /** A job that has failed, or does not answer, has only its own. */
  static Map<String, String> of(RemoteCluster.Client nimbus, String name) throws TException {
    Map<String, String> latest = new TreeMap<>();
    nimbus.jobFailure(name).ifPresent(error -> latest.put(JOB, error.get_error()));
    try {
      nimbus
          .getTopologyInfoByName(name)
          .get_errors()
          .forEach(
              (component, errors) ->
                  errors.stream()
                      .findFirst()
                      .ifPresent(error -> latest.put(component, error.get_error())));
    } catch (NotAliveException | Engine.Unanswered e) {
      if (latest.isEmpty()) {
        throw e;
      }
    }
    return latest;
  }

  /** Returns them for a terminal, without the frames of their stack traces. */
  static String causes(Map<String, String> errors) {
    return errors.entrySet().stream()
        .map(
            error ->
                Printable.of(error.getKey())
                    + ": "
                    + error
                        .getValue()
                        .lines()
                        .filter(line -> !line.matches("\\s+(at |\\.\\.\\. \\d+ more).*|\\s*"))
                        .limit(LINES_OF_A_CAUSE)
                        .map(line -> Printable.of(line.strip()))
                        .collect(joining(System.lineSeparator() + "    ")))
        .collect(joining(System.lineSeparator()));
  }
}
