package dev.landfall.cli.internal.check;

import dev.landfall.cli.internal.program.Failures;
import dev.landfall.cli.internal.program.Inspection;
import dev.landfall.cli.internal.program.UnloadableClass;
import dev.landfall.internal.nimbus.Unsupported;
import dev.landfall.internal.oldstorm.Missing;
import dev.landfall.internal.plan.UnknownField;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.shade.org.apache.commons.lang.exception.ExceptionUtils;

/** What concerns the user's {@code main}, and not one of its topologies. */
public final class MainFindings {
  private MainFindings() {}

  public static List<Finding> of(Inspection inspection) {
    List<Finding> findings = new ArrayList<>();
    String main = inspection.program().name();
    inspection
        .failure()
        .map(thrown -> ofFailure(main, thrown, !inspection.plans().isEmpty()))
        .ifPresent(findings::add);
    if (inspection.usesLocalCluster()) {
      findings.add(
          Code.USES_LOCAL_CLUSTER.overall(
              main
                  + " submits to a LocalCluster, which 'landfall jar' and 'landfall package' refuse.",
              "For a cluster, give it the arguments with which it calls StormSubmitter."));
    }
    if (inspection.isMainRunning()) {
      findings.add(Code.MAIN_STILL_RUNNING.ofMessage(Optional.empty(), Inspection.STILL_RUNNING));
    }
    return findings;
  }

  private static Finding ofFailure(String main, Throwable thrown, boolean hasSubmitted) {
    List<Throwable> causes = List.of(ExceptionUtils.getThrowables(thrown));
    for (Throwable cause : causes) {
      Optional<Finding> known = ofCause(main, cause);
      if (known.isPresent()) {
        return known.get();
      }
    }
    Optional<String> refusal = Failures.ofSubmit(main, thrown);
    if (refusal.isPresent()) {
      return Code.INVALID_TOPOLOGY.ofMessage(Optional.empty(), refusal.get());
    }
    String cause = describe(causes.get(causes.size() - 1));
    return hasSubmitted
        ? Code.MAIN_FAILED_LATER.overall(
            main
                + ".main failed after it had submitted, perhaps because nothing runs here: "
                + cause,
            "If it submits more topologies, those are not checked. Try it with 'landfall local'.")
        : Code.MAIN_FAILED.overall(
            main + ".main failed before it submitted a topology: " + cause,
            "Give it the arguments, files and services that it has with 'storm jar'.");
  }

  private static Optional<Finding> ofCause(String main, Throwable cause) {
    Optional<String> none = Optional.empty();
    if (cause instanceof UnknownField unknown) {
      return Optional.of(
          Code.UNKNOWN_GROUPING_FIELD.ofMessage(Optional.of(unknown.bolt()), unknown.get_msg()));
    }
    if (cause instanceof InvalidTopologyException invalid) {
      return Optional.of(Code.INVALID_TOPOLOGY.ofMessage(none, invalid.get_msg()));
    }
    if (cause instanceof Unsupported) {
      return Optional.of(Code.UNSUPPORTED_CALL.ofMessage(none, String.valueOf(cause.getMessage())));
    }
    Optional<String> unloadable = UnloadableClass.explain(cause);
    if (unloadable.isPresent()) {
      Code code = UnloadableClass.isDamage(cause) ? Code.DAMAGED_JAR : Code.MAIN_FAILED;
      return Optional.of(code.ofMessage(none, unloadable.get()));
    }
    Optional<String> missing = Failures.missingClass(cause, main);
    if (missing.isPresent()) {
      Code code =
          cause instanceof Missing removed && !removed.isClass()
              ? (missing.get().contains("(") ? Code.MISSING_METHOD : Code.MISSING_FIELD)
              : Code.MISSING_CLASS;
      return Optional.of(code.ofMessage(none, missing.get()));
    }
    if (cause instanceof IncompatibleClassChangeError) {
      Code code =
          cause instanceof NoSuchFieldError
              ? Code.MISSING_FIELD
              : cause instanceof AbstractMethodError ? Code.ABSTRACT_METHOD : Code.MISSING_METHOD;
      return Optional.of(
          code.overall(
              describe(cause), "Bundle the versions that it was built for, or build it again."));
    }
    return Optional.empty();
  }

  private static String describe(Throwable thrown) {
    return thrown
        + Stream.of(thrown.getStackTrace())
            .filter(frame -> frame.getModuleName() == null)
            .findFirst()
            .map(frame -> ", at " + frame + ".")
            .orElse(".");
  }
}
