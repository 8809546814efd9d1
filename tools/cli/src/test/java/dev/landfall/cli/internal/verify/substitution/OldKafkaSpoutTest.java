package dev.landfall.cli.internal.verify.substitution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.internal.executor.KafkaResume;
import org.apache.storm.kafka.SpoutConfig;
import org.junit.jupiter.api.Test;

/** The old storm-kafka needs a broker of its own time, so its settings stand in for it. */
class OldKafkaSpoutTest {
  @Test
  void aRecordingCannotReachTheZooKeeperOfItsOffsets() {
    var config = new SpoutConfig();

    KafkaCommits.forgetZooKeeper(config);

    assertThat(config.zkServers).isNull();
    assertThat(config.zkPort).isNull();
  }

  @Test
  void ignoringItsOffsetsIsSeen() {
    var config = new SpoutConfig();
    assertThat(KafkaResume.ignoredCommits(config)).isEmpty();

    config.ignoreZkOffsets = true;
    assertThat(KafkaResume.ignoredCommits(config))
        .contains(new KafkaResume.Start(KafkaResume.Position.EARLIEST, "ignoreZkOffsets"));
  }
}
