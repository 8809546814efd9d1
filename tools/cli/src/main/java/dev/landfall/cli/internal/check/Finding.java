package dev.landfall.cli.internal.check;

import static java.util.stream.Collectors.joining;

import dev.landfall.cli.internal.report.Printable;
import dev.landfall.internal.secrets.Redaction;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One thing that the owner of a topology should know before moving it.
 *
 * @param code stays the same in every release
 * @param component is empty if it concerns the whole topology
 * @param isAccepted whether the user has accepted it, which keeps it out of the verdict
 */
public record Finding(
    String code,
    Severity severity,
    Optional<String> component,
    String cause,
    String remedy,
    boolean isAccepted) {
  public static final Comparator<Finding> GRAVEST_FIRST =
      Comparator.comparing(Finding::severity).reversed();

  /** In rising order. The highest among a topology's findings gives its verdict. */
  public enum Severity {
    NOTE,
    WARNING,
    BLOCKER
  }

  /** Whether it is a warning or a blocker that counts for the verdict. */
  public boolean isOpen() {
    return severity != Severity.NOTE && !isAccepted;
  }

  /** Returns the line above its cause, such as {@code warning kafka-skips in "spout"}. */
  public String heading() {
    return (isAccepted ? "accepted" : severity.name().toLowerCase(Locale.ROOT))
        + " "
        + code
        + component.map(id -> " in \"" + id + "\"").orElse("");
  }

  public String text() {
    return Stream.of(heading(), cause, remedy)
        .map(Printable::of)
        .collect(joining("\n    ", "", "\n"));
  }

  public Map<String, @Nullable Object> json() {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("code", code);
    json.put("severity", severity.name().toLowerCase(Locale.ROOT));
    json.put("component", component.orElse(null));
    json.put("cause", cause);
    json.put("remedy", remedy);
    json.put("accepted", isAccepted);
    return json;
  }

  public static Finding ofJson(Map<?, ?> json) {
    return new Finding(
        String.valueOf(json.get("code")),
        Severity.valueOf(String.valueOf(json.get("severity")).toUpperCase(Locale.ROOT)),
        Optional.ofNullable(json.get("component")).map(String::valueOf),
        String.valueOf(json.get("cause")),
        String.valueOf(json.get("remedy")),
        Boolean.TRUE.equals(json.get("accepted")));
  }

  /** A cause may quote an exception, and that a password. */
  public Finding redacted() {
    return new Finding(code, severity, component, Redaction.forReport(cause), remedy, isAccepted);
  }

  /** For what is no worse than on Storm. */
  Finding asNoteIf(boolean isHarmless) {
    return isHarmless
        ? new Finding(code, Severity.NOTE, component, cause, remedy, isAccepted)
        : this;
  }

  Finding accepted() {
    return new Finding(code, severity, component, cause, remedy, true);
  }
}
