package dev.landfall.cli.internal.verify.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.Submission;
import java.util.Map;
import java.util.Set;
import org.apache.storm.grouping.PartialKeyGrouping;
import org.apache.storm.testing.NGrouping;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.junit.jupiter.api.Test;

class ChannelsTest {
  @Test
  void aChannelIsComparedAsCloselyAsTheGroupingsAboveItAllow() throws Exception {
    Fields word = new Fields("word");
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("spout", new TestWordSpout());
    builder.setBolt("keyed", new TestWordCounter(), 2).fieldsGrouping("spout", word);
    builder.setBolt("merged", new TestWordCounter()).shuffleGrouping("keyed");
    builder.setBolt("custom", new TestWordCounter(), 2).customGrouping("merged", new NGrouping(1));
    builder
        .setBolt("spread", new TestWordCounter(), 2)
        .customGrouping("spout", new PartialKeyGrouping());
    builder.setBolt("rekeyed", new TestWordCounter(), 2).fieldsGrouping("spread", word);
    builder.setBolt("chosen", new TestWordCounter(), 2).customGrouping("spread", new NGrouping(1));
    builder.setBolt("cycle", new TestWordCounter()).globalGrouping("spout").globalGrouping("cycle");

    assertThat(
            Channels.of(Plan.of(Submission.of("t", Map.of(), builder.createTopology())), Set.of()))
        .filteredOn(channel -> !channel.to().isEmpty())
        .extracting(channel -> channel.from() + ">" + channel.to() + " " + channel.precision())
        .containsExactlyInAnyOrder(
            "spout>keyed IN_ORDER",
            "keyed>merged IN_ORDER",
            "merged>custom BY_TASK",
            "spout>spread TOTALS",
            "spread>rekeyed BY_TASK",
            "spread>chosen TOTALS",
            "spout>cycle IN_ORDER",
            "cycle>cycle BY_TASK");
  }
}
