package dev.landfall.cli.internal.check;

import dev.landfall.cli.internal.process.LineFile;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The warnings that the user has read and accepted, by code and component. */
public final class AcceptedFindings {
  /** A code and perhaps a component, or the first line of a finding as the report prints it. */
  private static final Pattern ENTRY =
      Pattern.compile(
          "(?:(?:warning|note|blocker|accepted)\\s+)?([\\w-]+)(?:[\\s,:]+(?:(?:in\\s+)?[\"“](.*)[\"”]|([^#\\s].*?)))??(?:\\s+#.*)?");

  /** Without a component it stands for all. */
  private record Entry(String code, Optional<String> component) {
    boolean covers(Finding finding) {
      return code.equals(finding.code())
          && (component.isEmpty() || component.equals(finding.component()));
    }
  }

  private final List<Entry> entries;

  AcceptedFindings(List<LineFile.Line> lines) {
    entries = lines.stream().map(AcceptedFindings::parse).toList();
  }

  /** Returns the findings with the accepted ones marked. */
  public List<Finding> mark(List<Finding> findings) {
    return findings.stream()
        .map(
            each ->
                each.isOpen() && entries.stream().anyMatch(entry -> entry.covers(each))
                    ? each.accepted()
                    : each)
        .toList();
  }

  private static Entry parse(LineFile.Line line) {
    Matcher entry = ENTRY.matcher(line.text());
    FindingCode code =
        Stream.of(FindingCode.values())
            .filter(each -> entry.matches() && each.id().equalsIgnoreCase(entry.group(1)))
            .findFirst()
            .orElseThrow(
                () ->
                    line.refusal(
                        "does not start with a code of check. Write a code, such as state-in-memory, and then a component."));
    if (code.severity == Finding.Severity.BLOCKER) {
      throw line.refusal(
          "accepts %s, with which a topology cannot run. Remove the line, and mend the cause."
              .formatted(code.id()));
    }
    return new Entry(
        code.id(),
        Optional.ofNullable(entry.group(2)).or(() -> Optional.ofNullable(entry.group(3))));
  }
}
