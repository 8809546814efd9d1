package dev.landfall.internal.worker;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.storm.metric.api.IMetric;

/**
 * What the contexts of one executor's tasks share.
 *
 * @param metrics the registered v1 metrics, by interval, task and name
 * @param isOpen whether {@code open} or {@code prepare} has returned for all tasks
 */
@SuppressWarnings("deprecation") // Storm deprecates v1 metrics, but runs them.
public record ExecutorData(
    Map<String, Object> shared,
    Map<Integer, Map<Integer, Map<String, IMetric>>> metrics,
    AtomicBoolean isOpen) {
  public ExecutorData() {
    this(new HashMap<>(), new HashMap<>(), new AtomicBoolean());
  }
}
