package dev.landfall.cli.internal.verify.substitution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.internal.verify.trial.Trial;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TrialConfTest {
  @ParameterizedTest
  @EnumSource(Trial.Kind.class)
  void noSettingLeadsToProductionAndTheUsersOwnStay(Trial.Kind kind) {
    List<String> hosts = List.of("production");
    List<Map<String, String>> plugins = List.of(Map.of("class", "production"));
    Map<String, Object> submitted =
        Utils.merge(
            Utils.readDefaultConfig(),
            Map.of(
                Config.STORM_ZOOKEEPER_SERVERS,
                hosts,
                Config.TRANSACTIONAL_ZOOKEEPER_SERVERS,
                hosts,
                Config.NIMBUS_SEEDS,
                hosts,
                Config.DRPC_SERVERS,
                hosts,
                Config.TOPOLOGY_STATE_PROVIDER_CONFIG,
                "production",
                Config.TOPOLOGY_METRICS_CONSUMER_REGISTER,
                plugins,
                Config.TOPOLOGY_METRICS_REPORTERS,
                plugins,
                Config.STORM_TOPOLOGY_SUBMISSION_NOTIFIER_PLUGIN,
                "production",
                Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS,
                3,
                "drpc.of.mine",
                "kept"));

    String json = TrialConf.json(submitted, 0, kind, true);

    assertThat(json).doesNotContain("production");
    assertThat(Utils.parseJson(json))
        .containsEntry(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 3)
        .containsEntry("drpc.of.mine", "kept");
  }
}
