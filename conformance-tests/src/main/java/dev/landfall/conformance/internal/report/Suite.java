package dev.landfall.conformance.internal.report;

import dev.landfall.conformance.Engine;
import dev.landfall.conformance.internal.engines.Engines;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.harness.Settings;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the selected rules on the selected engines. */
public final class Suite {
  private final Map<String, String> parameters;
  private final List<Engine> engines;
  private final List<Method> tests;

  /**
   * Selects by the given {@link Settings}, and by system properties for the rest.
   *
   * @throws IllegalArgumentException if a setting makes no sense
   */
  public Suite(Map<String, String> parameters) {
    this.parameters = parameters;
    var settings =
        new Settings(
            key -> Optional.ofNullable(parameters.getOrDefault(key, System.getProperty(key))));
    engines = Engines.select(settings.engines());
    tests =
        RuleCatalog.tests().stream()
            .filter(test -> settings.includes(test.getAnnotation(Rule.class)))
            .toList();
    if (tests.isEmpty()) {
      throw new IllegalArgumentException(
          Settings.PREFIX
              + "rules matches no rule. Give numbers such as 3 or 3.4, with commas between.");
    }
    settings.checkNumbers();
  }

  /**
   * Returns a result for every rule and engine, and reports each on {@code progress} as it ends.
   */
  public SuiteReport run(PrintStream progress) {
    var listener = new Listener(progress, tests.size() * engines.size());
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(
                    tests.stream()
                        .map(
                            test -> DiscoverySelectors.selectMethod(test.getDeclaringClass(), test))
                        .toList())
                .configurationParameters(parameters)
                .build(),
            listener);
    List<RuleResult> results = new ArrayList<>();
    for (Method test : tests) {
      Rule rule = test.getAnnotation(Rule.class);
      for (Engine engine : engines) {
        results.add(
            new RuleResult(
                rule.number(),
                rule.title(),
                engine.name(),
                listener.failureOf(rule, engine.name()),
                Stream.of(rule.unless()).filter(engine.differences()::contains).toList()));
      }
    }
    return new SuiteReport(results);
  }

  private static final class Listener implements TestExecutionListener {
    private final PrintStream progress;
    private final int total;
    private final Map<List<String>, TestExecutionResult> finished = new HashMap<>();

    Listener(PrintStream progress, int total) {
      this.progress = progress;
      this.total = total;
    }

    @Override
    public synchronized void executionFinished(TestIdentifier test, TestExecutionResult result) {
      if (test.isTest() && test.getSource().orElseThrow() instanceof MethodSource source) {
        Rule rule = source.getJavaMethod().getAnnotation(Rule.class);
        finished.put(List.of(rule.number(), test.getDisplayName()), result);
        progress.printf(
            "[%d/%d] %s %s on %s: %s%n",
            finished.size(),
            total,
            rule.number(),
            rule.title(),
            test.getDisplayName(),
            result.getThrowable().isPresent() ? "FAILED" : "ok");
      } else {
        result
            .getThrowable()
            .ifPresent(thrown -> progress.println(test.getDisplayName() + ": " + thrown));
      }
    }

    synchronized @Nullable String failureOf(Rule rule, String engine) {
      TestExecutionResult result = finished.get(List.of(rule.number(), engine));
      if (result == null) {
        return "The rule did not run.";
      }
      return result
          .getThrowable()
          .map(
              thrown ->
                  thrown instanceof AssertionError && thrown.getMessage() != null
                      ? thrown.getMessage().strip()
                      : thrown.toString())
          .orElse(null);
    }
  }
}
