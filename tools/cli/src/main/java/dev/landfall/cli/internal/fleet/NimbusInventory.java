package dev.landfall.cli.internal.fleet;

import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.storm.StormNimbus;
import dev.landfall.internal.secrets.Redaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.ConfigUtils;
import org.apache.storm.utils.Utils;

/** Turns what runs on a Storm cluster into programs that {@code check} can run. */
final class NimbusInventory {
  private final StormNimbus nimbus;
  private final Optional<Path> jarFolder;
  private final Map<String, Object> cluster;
  private final List<TopologySummary> summaries;

  NimbusInventory(StormNimbus nimbus, Optional<Path> jarFolder) {
    this.nimbus = nimbus;
    this.jarFolder = jarFolder;
    summaries = nimbus.topologies();
    cluster = Utils.parseJson(nimbus.ask("getNimbusConf", Nimbus.Iface::getNimbusConf));
    Redaction.hidePasswordsIn(cluster);
  }

  /** Each is read only when its turn comes, into the folder that it is given. */
  List<FleetChecks.Source> sources() {
    return summaries.stream()
        .<FleetChecks.Source>map(summary -> folder -> read(summary, folder))
        .toList();
  }

  private Candidate read(TopologySummary summary, Path folder) {
    String id = summary.get_id();
    Optional<LiveTopology> live = Optional.empty();
    try {
      Map<String, Object> own =
          Utils.parseJson(nimbus.ask("getTopologyConf", each -> each.getTopologyConf(id)));
      Redaction.hidePasswordsIn(own);
      var stored =
          new StoredTopology(
              nimbus.ask("getUserTopology", each -> each.getUserTopology(id)), own, cluster);
      live =
          Optional.of(
              LiveTopology.of(
                  nimbus.ask("getTopologyInfo", each -> each.getTopologyInfo(id)), stored));
      List<String> program =
          List.of(
              jarOf(summary, stored.topology(), folder).toString(),
              StoredMain.class.getName(),
              summary.get_name(),
              Files.write(folder.resolve("topology"), Utils.thriftSerialize(stored.topology()))
                  .toString(),
              Files.writeString(
                      folder.resolve("conf"),
                      JSONValue.toJSONString(stored.confToSubmit(live.get().workers())))
                  .toString());
      return new Candidate(
          summary.get_name(),
          dependenciesOf(stored.topology(), folder),
          program,
          live,
          Optional.empty());
    } catch (CommandException e) {
      return Candidate.unreadable(summary.get_name(), live, String.valueOf(e.getMessage()));
    } catch (IOException | InvalidTopologyException | RuntimeException e) {
      return Candidate.unreadable(
          summary.get_name(),
          live,
          "It cannot be read (%s). Check it from a list, with its main.".formatted(e));
    }
  }

  private Path jarOf(TopologySummary summary, StormTopology topology, Path folder)
      throws IOException {
    try {
      return nimbus.download(
          ConfigUtils.masterStormJarKey(summary.get_id()), folder.resolve("topology.jar"));
    } catch (CommandException refusal) {
      Optional<Path> found =
          jarFolder.isEmpty()
              ? Optional.empty()
              : JarFolder.find(jarFolder.get(), summary.get_name(), topology);
      return found.orElseThrow(
          () ->
              CommandException.failure(
                  "Nimbus does not hand out its jar%s. Put the jar in a folder as %s.jar, and name that folder in --jars-in."
                      .formatted(
                          jarFolder
                              .map(
                                  given -> ", and " + given + " has no single jar with its classes")
                              .orElse(""),
                          summary.get_name())));
    }
  }

  /** Those of Storm's {@code --jars} and {@code --artifacts}. */
  private List<String> dependenciesOf(StormTopology topology, Path folder) throws IOException {
    List<String> options = new ArrayList<>();
    for (String key :
        Stream.of(topology.get_dependency_jars(), topology.get_dependency_artifacts())
            .filter(Objects::nonNull)
            .flatMap(List::stream)
            .toList()) {
      try {
        options.add("--jars=" + nimbus.download(key, folder.resolve(options.size() + ".jar")));
      } catch (CommandException refusal) {
        Optional<Path> found =
            jarFolder.isEmpty() ? Optional.empty() : JarFolder.findDependency(jarFolder.get(), key);
        options.add(
            "--jars="
                + found.orElseThrow(
                    () ->
                        CommandException.failure(
                            "Nimbus does not hand out its dependency %s. Put that jar in a folder, and name the folder in --jars-in."
                                .formatted(key))));
      }
    }
    return options;
  }
}
