package dev.landfall.cli.internal.verify;

import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.process.LineFile;
import dev.landfall.cli.internal.report.Printable;
import dev.landfall.cli.internal.verify.substitution.TrialTopology;
import dev.landfall.cli.internal.verify.trial.Trial;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that give DRPC topologies their input. */
final class RequestOptions {
  private static final int MAX_REQUESTS = 500;

  @Option(
      names = "--request",
      paramLabel = "FUNCTION=ARGS",
      description = "Sends this DRPC request in each replay. May be repeated.")
  List<String> given = new ArrayList<>();

  @Option(
      names = "--requests",
      paramLabel = "FILE",
      description = "Has one such request on each line.")
  @Nullable Path file;

  /** Gives each request to the first spout of its function. */
  List<Trial.Request> readFor(List<TrialTopology> topologies) {
    List<String> all = new ArrayList<>(given);
    if (file != null) {
      LineFile.read(file).forEach(line -> all.add(line.text()));
    }
    if (all.size() > MAX_REQUESTS) {
      throw CommandException.usage(
          "There are %d requests. Give at most %d.".formatted(all.size(), MAX_REQUESTS));
    }
    return all.stream().map(request -> assign(request, topologies)).toList();
  }

  private static Trial.Request assign(String request, List<TrialTopology> topologies) {
    List<String> functions = new ArrayList<>();
    for (TrialTopology topology : topologies) {
      for (Map.Entry<String, String> spout : topology.drpcFunctions().entrySet()) {
        if (request.startsWith(spout.getValue() + "=")) {
          return new Trial.Request(
              topology.index(), spout.getKey(), request.substring(spout.getValue().length() + 1));
        }
        functions.add(spout.getValue());
      }
    }
    throw CommandException.usage(
        Printable.of(
            "The request \"%s\" is for no DRPC spout that runs. Write FUNCTION=ARGS, with a function among %s."
                .formatted(request, functions)));
  }
}
