package dev.landfall.cli.internal.explain;

import static java.util.stream.Collectors.joining;

import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.report.Printable;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.Plan;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** One {@code --key COMPONENT=VALUE}. Only the topology can tell how to read the value. */
record KeyQuestion(String given) {
  KeyQuestion {
    // The JVM decodes bytes that the locale lacks to U+FFFD, which would hash to another task.
    if (given.contains("\ufffd")) {
      throw refusal(
          "--key has characters that the locale's encoding, %s, cannot read. Set LC_ALL to your terminal's, such as C.UTF-8.",
          System.getProperty("native.encoding"));
    }
    if (!given.contains("=")) {
      throw refusal(
          "--key is \"%s\". Give a bolt and a value, as in --key count=the or --key count=long:42.",
          given);
    }
  }

  /** Returns an answer for each subscription that groups the bolt by such a key, or refuses. */
  List<KeyAnswer> answer(List<Plan> plans) {
    String bolt = boltAmong(plans);
    List<KeyRouter> routers =
        plans.stream()
            .flatMap(
                plan ->
                    inputs(plan, bolt)
                        .filter(KeyRouter::hasKey)
                        .map(subscription -> new KeyRouter(plan, subscription, bolt)))
            .toList();
    if (routers.isEmpty()) {
      throw notKeyed(bolt, plans);
    }
    String value = given.substring(bolt.length() + 1);
    List<String> parts =
        Stream.of(value.split("(?<!\\\\),", -1)).map(text -> text.replace("\\,", ",")).toList();
    // The key of a single field is taken whole, with any commas.
    for (List<String> texts :
        parts.size() > 1 ? List.of(parts, List.of(value)) : List.of(List.of(value))) {
      List<KeyAnswer> answers =
          routers.stream()
              .filter(router -> router.fields().size() == texts.size())
              .map(router -> router.answer(texts.stream().map(KeyValue::parse).toList()))
              .toList();
      if (!answers.isEmpty()) {
        return answers;
      }
    }
    throw refusal(
        "--key is \"%s\", but \"%s\" is grouped by %s. Give one value for each field, with commas between them. Write a comma within a value as \\,",
        given,
        bolt,
        routers.stream()
            .map(each -> each.fields().toString())
            .distinct()
            .collect(joining(" and by ")));
  }

  private static CommandException notKeyed(String bolt, List<Plan> plans) {
    String inputs =
        plans.stream()
            .flatMap(plan -> inputs(plan, bolt))
            .map(
                subscription ->
                    subscription.groupingText()
                        + " from \""
                        + subscription.stream().component()
                        + "\"")
            .distinct()
            .collect(joining(", "));
    return refusal(
        "\"%s\" is not grouped by key: it has %s. %s",
        bolt, inputs.isEmpty() ? "no input" : inputs, choices(plans));
  }

  /** Both an id and a value may hold an equals sign. The longest id that fits is meant. */
  private String boltAmong(List<Plan> plans) {
    return plans.stream()
        .flatMap(plan -> plan.components().stream())
        .map(Component::id)
        .filter(id -> given.startsWith(id + "="))
        .max(Comparator.comparingInt(String::length))
        .orElseThrow(
            () ->
                refusal(
                    "There is no component \"%s\". %s",
                    given.substring(0, given.indexOf('=')), choices(plans)));
  }

  private static Stream<ExplainedSubscription> inputs(Plan plan, String bolt) {
    return ExplainedEdge.allOf(plan).stream()
        .filter(edge -> edge.planned().to().equals(bolt))
        .flatMap(edge -> edge.mainSubscriptions().stream());
  }

  private static String choices(List<Plan> plans) {
    List<String> keyed =
        plans.stream()
            .flatMap(plan -> ExplainedEdge.allOf(plan).stream())
            .filter(edge -> edge.mainSubscriptions().stream().anyMatch(KeyRouter::hasKey))
            .map(edge -> edge.planned().to())
            .distinct()
            .toList();
    return keyed.isEmpty()
        ? "No bolt has a fields or partialKey grouping, so leave --key out."
        : "Give --key a bolt with a fields or partialKey grouping: " + keyed + ".";
  }

  @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are not a dependency.
  private static CommandException refusal(String format, Object... arguments) {
    return CommandException.usage(Printable.of(format.formatted(arguments)));
  }
}
