package dev.landfall.cli.internal.check;

import dev.landfall.cli.internal.program.CapturedMain;
import dev.landfall.cli.internal.program.FailureMessages;
import dev.landfall.cli.internal.program.UnloadableClass;
import dev.landfall.internal.nimbus.Unsupported;
import dev.landfall.internal.oldstorm.Missing;
import dev.landfall.internal.plan.UnknownField;
import dev.landfall.internal.secrets.Redaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.shade.org.apache.commons.lang.exception.ExceptionUtils;
import org.apache.storm.utils.Utils;

/** What concerns the user's {@code main}, and not one of its topologies. */
public final class MainFindings {
  private MainFindings() {}

  public static List<Finding> of(CapturedMain captured) {
    List<Finding> findings = new ArrayList<>();
    String main = captured.program().name();
    Redaction.hidePasswordsIn(Utils.readStormConfig());
    captured.plans().forEach(plan -> Redaction.hidePasswordsIn(plan.submission().conf()));
    captured
        .failure()
        .map(thrown -> ofFailure(main, thrown, !captured.plans().isEmpty()))
        .map(Finding::redacted)
        .ifPresent(findings::add);
    if (captured.usesLocalCluster()) {
      findings.add(
          FindingCode.USES_LOCAL_CLUSTER.overall(
              main
                  + " submits to a LocalCluster, which 'landfall jar' and 'landfall package' refuse.",
              "For a cluster, give it the arguments with which it calls StormSubmitter."));
    }
    if (captured.isMainRunning()) {
      findings.add(
          FindingCode.MAIN_STILL_RUNNING.ofMessage(Optional.empty(), CapturedMain.STILL_RUNNING));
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
    Optional<String> refusal = FailureMessages.ofSubmit(main, thrown);
    if (refusal.isPresent()) {
      return FindingCode.INVALID_TOPOLOGY.ofMessage(Optional.empty(), refusal.get());
    }
    String cause = describe(causes.get(causes.size() - 1));
    return hasSubmitted
        ? FindingCode.MAIN_FAILED_LATER.overall(
            main
                + ".main failed after it had submitted, perhaps because nothing runs here: "
                + cause,
            "If it submits more topologies, those are not checked. Try it with 'landfall local'.")
        : FindingCode.MAIN_FAILED.overall(
            main + ".main failed before it submitted a topology: " + cause,
            "Give it the arguments, files and services that it has with 'storm jar'.");
  }

  private static Optional<Finding> ofCause(String main, Throwable cause) {
    Optional<String> none = Optional.empty();
    if (cause instanceof UnknownField unknown) {
      return Optional.of(
          FindingCode.UNKNOWN_GROUPING_FIELD.ofMessage(
              Optional.of(unknown.bolt()), unknown.get_msg()));
    }
    if (cause instanceof InvalidTopologyException invalid) {
      return Optional.of(FindingCode.INVALID_TOPOLOGY.ofMessage(none, invalid.get_msg()));
    }
    if (cause instanceof Unsupported) {
      return Optional.of(
          FindingCode.UNSUPPORTED_CALL.ofMessage(none, String.valueOf(cause.getMessage())));
    }
    Optional<String> unloadable = UnloadableClass.explain(cause);
    if (unloadable.isPresent()) {
      FindingCode code =
          UnloadableClass.isDamage(cause) ? FindingCode.DAMAGED_JAR : FindingCode.MAIN_FAILED;
      return Optional.of(code.ofMessage(none, unloadable.get()));
    }
    Optional<String> missing = FailureMessages.missingClass(cause, main);
    if (missing.isPresent()) {
      FindingCode code =
          cause instanceof Missing removed && !removed.isClass()
              ? (missing.get().contains("(")
                  ? FindingCode.MISSING_METHOD
                  : FindingCode.MISSING_FIELD)
              : FindingCode.MISSING_CLASS;
      return Optional.of(code.ofMessage(none, missing.get()));
    }
    if (cause instanceof IncompatibleClassChangeError) {
      FindingCode code =
          cause instanceof NoSuchFieldError
              ? FindingCode.MISSING_FIELD
              : cause instanceof AbstractMethodError
                  ? FindingCode.ABSTRACT_METHOD
                  : FindingCode.MISSING_METHOD;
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
