package dev.landfall.conformance.internal.harness;

import dev.landfall.conformance.internal.engines.Engines;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.jupiter.api.extension.TestWatcher;

/** Invokes a {@link Rule} once for each selected engine, under that engine's name. */
final class EveryEngine implements TestTemplateInvocationContextProvider, ExecutionCondition {
  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    return settings(context).includes(context.getRequiredTestMethod().getAnnotation(Rule.class))
        ? ConditionEvaluationResult.enabled("Selected")
        : ConditionEvaluationResult.disabled("Not in " + Settings.PREFIX + "rules");
  }

  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return true;
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    ExtensionContext root = context.getRoot();
    Settings settings = settings(root);
    // The root store closes this when the last rule has run.
    EnginePool clusters =
        root.getStore(ExtensionContext.Namespace.GLOBAL)
            .getOrComputeIfAbsent(
                EnginePool.class, key -> new EnginePool(settings), EnginePool.class);
    return Engines.select(settings.engines()).stream()
        .map(engine -> new Invocation(clusters, engine.name()));
  }

  private static Settings settings(ExtensionContext context) {
    return new Settings(context::getConfigurationParameter);
  }

  private record Invocation(EnginePool clusters, String engine)
      implements TestTemplateInvocationContext, ParameterResolver, TestWatcher {
    @Override
    public String getDisplayName(int index) {
      return engine;
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
      return List.of(this);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == EngineUnderTest.class;
    }

    @Override
    public EngineUnderTest resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return clusters.get(engine);
    }

    @Override
    public void testFailed(ExtensionContext context, @Nullable Throwable cause) {
      clusters.keepFiles();
    }
  }
}
