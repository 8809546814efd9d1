package dev.landfall.cli.internal.explain;

import static java.util.stream.Collectors.joining;

import dev.landfall.internal.plan.Plan;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Where one subscription sends a key.
 *
 * @param tasks one task for a fields grouping, and those that share the key for a partial key
 *     grouping
 * @param otherReading the answer for another type, if the user gave none and the text looks like a
 *     number, a boolean or a UUID
 */
record KeyAnswer(
    Plan plan,
    String bolt,
    ExplainedSubscription subscription,
    List<String> fields,
    List<KeyValue> key,
    List<Integer> tasks,
    Optional<KeyAnswer> otherReading) {

  String sentence() {
    return "On stream \"%s\" of \"%s\", %s goes to %s of \"%s\".%s"
        .formatted(
            subscription.stream().id(),
            subscription.stream().component(),
            keyText(),
            taskText(),
            bolt,
            otherReading
                .map(
                    other ->
                        " Given as %s, it goes to %s.".formatted(other.typed(), other.taskText()))
                .orElse(""));
  }

  private String keyText() {
    return IntStream.range(0, key.size())
        .mapToObj(
            i ->
                fields.get(i)
                    + " = "
                    + key.get(i).description()
                    + (key.get(i).isAssumed() ? " (type assumed)" : ""))
        .collect(joining(", "));
  }

  private String typed() {
    return key.stream()
        .map(each -> each.type() + ":" + each.text().replace(",", "\\,"))
        .collect(joining(","));
  }

  private String taskText() {
    return tasks.stream()
        .map(task -> "task " + task + " (worker " + plan.executorOf(task).worker() + ")")
        .collect(joining(" or "));
  }
}
