package dev.landfall.migration;

import dev.landfall.flink.StormSavepoint;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.storm.Config;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.state.StateFactory;

/**
 * Copies the word count's state into storm-redis, which must be on the class path. The arguments
 * are the savepoint and the value of {@code topology.state.provider.config}.
 */
public final class BackToStorm {
  private BackToStorm() {}

  @SuppressWarnings("unchecked") // Storm's factory knows no types.
  public static void main(String[] args) throws Exception {
    Map<String, Object> conf =
        Map.of(
            Config.TOPOLOGY_STATE_PROVIDER,
            "org.apache.storm.redis.state.RedisKeyValueStateProvider",
            Config.TOPOLOGY_STATE_PROVIDER_CONFIG,
            args[1]);
    StormSavepoint savepoint = StormSavepoint.at(args[0]);
    for (int task : savepoint.taskIds("count")) {
      var redis = (KeyValueState<String, Long>) StateFactory.getState("count-" + task, conf, null);
      try (var counts =
          savepoint
              .readTask(OnFlink.environment(), "count", task, Types.STRING, Types.LONG)
              .executeAndCollect()) {
        counts.forEachRemaining(count -> redis.put(count.f0, count.f1));
      }
      redis.commit();
    }
  }
}
