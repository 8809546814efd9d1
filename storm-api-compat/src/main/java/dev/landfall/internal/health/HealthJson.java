package dev.landfall.internal.health;

import dev.landfall.internal.worker.WorkerAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The workers' health as JSON, in which a job of one release hands it to a client of another.
 * Fields may be added.
 */
public final class HealthJson {
  /** The name under which a job's Nimbus has it for {@code downloadChunk}. */
  public static final String NAME = "health-1";

  private HealthJson() {}

  public static String write(List<WorkerHealth> workers) {
    return JSONValue.toJSONString(
        Map.of("workers", workers.stream().map(HealthJson::fieldsOf).toList()));
  }

  public static List<WorkerHealth> read(String json) {
    return objects(Utils.parseJson(json).get("workers")).map(HealthJson::worker).toList();
  }

  private static Map<String, Object> fieldsOf(WorkerHealth worker) {
    return Map.ofEntries(
        Map.entry("index", worker.index()),
        Map.entry("host", worker.address().host()),
        Map.entry("port", worker.address().port()),
        Map.entry("running", worker.isRunning()),
        Map.entry("ready", worker.isReady()),
        Map.entry("started", worker.hasStarted()),
        Map.entry("crashing", worker.isCrashing()),
        Map.entry("drained", worker.isDrained()),
        Map.entry("uptime", worker.uptimeSeconds()),
        Map.entry("restarts", worker.restarts()),
        Map.entry("tasks", worker.tasks().stream().map(HealthJson::fieldsOf).toList()));
  }

  private static Map<String, Object> fieldsOf(TaskActivity task) {
    return Map.of(
        "task",
        task.task(),
        "executedFrom",
        task.executedFrom(),
        "emitted",
        task.emitted(),
        "acked",
        task.acked(),
        "failed",
        task.failed(),
        "latency",
        task.latencyMillis(),
        "busy",
        task.busy(),
        "backPressured",
        task.backPressured());
  }

  private static WorkerHealth worker(Map<?, ?> json) {
    Predicate<String> is = name -> Boolean.TRUE.equals(json.get(name));
    return new WorkerHealth(
        (int) number(json, "index"),
        new WorkerAddress(String.valueOf(json.get("host")), (int) number(json, "port")),
        is.test("running"),
        is.test("ready"),
        is.test("started"),
        is.test("crashing"),
        is.test("drained"),
        (int) number(json, "uptime"),
        (long) number(json, "restarts"),
        objects(json.get("tasks")).map(HealthJson::task).toList());
  }

  private static TaskActivity task(Map<?, ?> json) {
    Map<String, Double> executed = new HashMap<>();
    if (json.get("executedFrom") instanceof Map<?, ?> rates) {
      rates.keySet().forEach(sender -> executed.put(sender.toString(), number(rates, sender)));
    }
    return new TaskActivity(
        (int) number(json, "task"),
        executed,
        number(json, "emitted"),
        number(json, "acked"),
        number(json, "failed"),
        number(json, "latency"),
        number(json, "busy"),
        number(json, "backPressured"));
  }

  private static Stream<Map<?, ?>> objects(@Nullable Object list) {
    return list instanceof List<?> all
        ? all.stream().map(each -> (Map<?, ?>) each)
        : Stream.empty();
  }

  private static double number(Map<?, ?> json, Object name) {
    return json.get(name) instanceof Number value ? value.doubleValue() : 0;
  }
}
