package dev.landfall.conformance.internal.report;

import dev.landfall.conformance.internal.harness.Rule;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.platform.commons.support.ReflectionSupport;

/** The rules that have a test. */
public final class RuleCatalog {
  private static final String PACKAGE = "dev.landfall.conformance.internal.rules";

  private RuleCatalog() {}

  /** Returns every rule, in the order of their numbers. */
  public static List<Rule> rules() {
    return tests().stream().map(test -> test.getAnnotation(Rule.class)).toList();
  }

  /** Returns the test of each rule, in the order of their numbers. */
  static List<Method> tests() {
    return ReflectionSupport.findAllClassesInPackage(
            PACKAGE, type -> true, name -> name.endsWith("Rules"))
        .stream()
        .flatMap(type -> Stream.of(type.getDeclaredMethods()))
        .filter(method -> method.isAnnotationPresent(Rule.class))
        .sorted(Comparator.comparing(RuleCatalog::position, Arrays::compare))
        .toList();
  }

  private static int[] position(Method test) {
    return Stream.of(test.getAnnotation(Rule.class).number().split("\\."))
        .mapToInt(Integer::parseInt)
        .toArray();
  }
}
