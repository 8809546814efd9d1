package dev.landfall.cli.internal.check;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.landfall.cli.internal.oldjars.LinkError;
import dev.landfall.cli.internal.oldjars.LinkError.Kind;
import dev.landfall.cli.internal.oldjars.TopologyCode;
import dev.landfall.cli.internal.program.UserProgram;
import dev.landfall.internal.plan.Submission;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.utils.ObjectReader;

/**
 * Finds the missing classes and members of a topology, each with the components that can reach it.
 */
final class LinkFindings {
  private LinkFindings() {}

  static List<Finding> of(TopologyCode code, Submission submission) {
    List<LinkError> unreported = new ArrayList<>(code.linkErrors());
    if (unreported.isEmpty()) {
      return List.of();
    }
    List<Finding> findings = new ArrayList<>();
    for (String id : new TreeSet<>(StormCommon.allComponents(submission.userTopology()).keySet())) {
      List<LinkError> own = code.linkErrors(id);
      findings.addAll(describe(code, own, Optional.of(id), submission.conf()));
      Map<String, Boolean> reported =
          own.stream().collect(toMap(LinkError::target, LinkError::isCertain));
      unreported.removeIf(
          error ->
              reported.containsKey(error.target())
                  && (reported.getOrDefault(error.target(), false) || !error.isCertain()));
    }
    // The remaining errors are in hooks, in settings, or in objects that pass between components.
    findings.addAll(describe(code, unreported, Optional.empty(), submission.conf()));
    return findings;
  }

  private static List<Finding> describe(
      TopologyCode topologyCode,
      List<LinkError> errors,
      Optional<String> component,
      Map<String, Object> conf) {
    boolean isWaived = Boolean.TRUE.equals(conf.get(UserProgram.SKIP_CHECK));
    List<Finding> findings = new ArrayList<>();
    for (LinkError error : errors) {
      if (mayBeOnWorkers(error, conf)) {
        findings.add(
            FindingCode.POSSIBLE_LINK_ERROR.of(
                component,
                FindingCode.POSSIBLE_LINK_ERROR.ofMessage(component, error.message()).cause(),
                "Make sure that %s has it on each TaskManager's machine, or add its jar with --jars."
                    .formatted(Config.TOPOLOGY_CLASSPATH)));
      } else if (error.kind() != Kind.OPTIONAL_CLASS) {
        FindingCode code =
            error.isCertain() && !isWaived ? codeOf(error.kind()) : FindingCode.POSSIBLE_LINK_ERROR;
        findings.add(
            code.ofMessage(component, error.message())
                .asNoteIf(!error.isCertain() && topologyCode.isBetweenLibraries(error)));
      }
    }
    String packages =
        errors.stream()
            .filter(error -> error.kind() == Kind.OPTIONAL_CLASS)
            .map(error -> error.target().replaceFirst("\\.[^.]*$", ""))
            .distinct()
            .sorted()
            .collect(joining(", "));
    if (!packages.isEmpty()) {
      findings.add(
          FindingCode.OPTIONAL_CLASSES.of(
              component,
              "Under some conditions the libraries of %s use classes that are not there, from "
                      .formatted(component.map(id -> '"' + id + '"').orElse("the topology"))
                  + packages
                  + ".",
              "If Storm's class path has them today, add their jars with --jars."));
    }
    return findings;
  }

  /**
   * Whether a missing class may be on the part of the workers' class path that only the cluster's
   * machines have. What Storm has removed is refused at the submit all the same.
   */
  private static boolean mayBeOnWorkers(LinkError error, Map<String, Object> conf) {
    return error.kind() == Kind.CLASS
        && !error.target().startsWith("org.apache.storm.")
        && Stream.of(Config.TOPOLOGY_CLASSPATH, Config.TOPOLOGY_CLASSPATH_BEGINNING)
            .flatMap(key -> ObjectReader.getStrings(conf.get(key)).stream())
            .anyMatch(path -> !path.isBlank());
  }

  private static FindingCode codeOf(Kind kind) {
    return switch (kind) {
      case CLASS, OPTIONAL_CLASS -> FindingCode.MISSING_CLASS;
      case DAMAGED_CLASS -> FindingCode.DAMAGED_JAR;
      case METHOD -> FindingCode.MISSING_METHOD;
      case FIELD -> FindingCode.MISSING_FIELD;
      case IMPLEMENTATION -> FindingCode.ABSTRACT_METHOD;
    };
  }
}
