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
import org.apache.storm.daemon.StormCommon;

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
    boolean isWaived = Boolean.TRUE.equals(submission.conf().get(UserProgram.SKIP_CHECK));
    List<Finding> findings = new ArrayList<>();
    for (String id : new TreeSet<>(StormCommon.allComponents(submission.userTopology()).keySet())) {
      List<LinkError> own = code.linkErrors(id);
      findings.addAll(describe(own, Optional.of(id), isWaived));
      Map<String, Boolean> reported =
          own.stream().collect(toMap(LinkError::target, LinkError::isCertain));
      unreported.removeIf(
          error ->
              reported.containsKey(error.target())
                  && (reported.getOrDefault(error.target(), false) || !error.isCertain()));
    }
    // The remaining errors are in hooks, in settings, or in objects that pass between components.
    findings.addAll(describe(unreported, Optional.empty(), isWaived));
    return findings;
  }

  private static List<Finding> describe(
      List<LinkError> errors, Optional<String> component, boolean isWaived) {
    List<Finding> findings = new ArrayList<>();
    for (LinkError error : errors) {
      if (error.kind() != Kind.OPTIONAL_CLASS) {
        FindingCode code =
            error.isCertain() && !isWaived ? codeOf(error.kind()) : FindingCode.POSSIBLE_LINK_ERROR;
        findings.add(code.ofMessage(component, error.message()));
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
              "Under some conditions its libraries use classes that are not there, from "
                  + packages
                  + ".",
              "If Storm's class path has them today, add their jars with --jars."));
    }
    return findings;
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
