package dev.landfall.conformance.internal;

import dev.landfall.conformance.internal.harness.Settings;
import dev.landfall.conformance.internal.report.Suite;
import dev.landfall.conformance.internal.report.SuiteReport;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;

/** Runs the suite for {@code landfall conformance}. Arguments: {@code text|json [engine...]}. */
public final class Main {
  private Main() {}

  /** Exits with 0 if every rule held, 1 if one failed, and 2 for wrong usage. */
  public static void main(String[] args) {
    System.exit(run(List.of(args), System.out, System.err));
  }

  static int run(List<String> args, PrintStream out, PrintStream err) {
    if (args.isEmpty() || !List.of("text", "json").contains(args.get(0))) {
      err.println("Give the format, text or json, and then the engines to run.");
      return 2;
    }
    List<String> engines = args.subList(1, args.size());
    Suite suite;
    try {
      suite =
          new Suite(
              engines.isEmpty()
                  ? Map.of()
                  : Map.of(Settings.PREFIX + "engines", String.join(",", engines)));
    } catch (IllegalArgumentException e) {
      err.println(e.getMessage());
      return 2;
    }
    SuiteReport report = suite.run(err);
    out.print(args.get(0).equals("json") ? report.toJson() : report.toText());
    out.flush();
    return report.passed() ? 0 : 1;
  }
}
