package dev.landfall.conformance.internal.harness;

import dev.landfall.conformance.Difference;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Marks the test of one rule in docs/semantics.md. It runs once for each {@link EngineUnderTest}.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@ExtendWith(EveryEngine.class)
@Execution(ExecutionMode.CONCURRENT)
public @interface Rule {
  /** Section and position, such as {@code 3.4}. */
  String number();

  /** The rule's heading in the docs and in the table. */
  String title();

  /** The difference for which the test demands other behaviour of the engines that claim it. */
  Difference[] unless() default {};

  /** The reasons, if any, for which a Flink cluster is another code path for this rule. */
  ClusterPath[] onCluster() default {};
}
