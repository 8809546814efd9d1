package dev.landfall.examples;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Measures an acked word count: ten-word sentences over 10,000 skewed words, split by two tasks and
 * counted by two. The spout leaves its result in a temporary file, so on a cluster all must run on
 * one machine. With the argument {@code idle} the spout emits nothing.
 */
public final class Throughput {
  private static final int WORDS_PER_SENTENCE = 10;
  private static final Duration WARM_UP = Duration.ofSeconds(15);
  private static final Duration MEASURED = Duration.ofSeconds(20);

  private Throughput() {}

  public static void main(String[] args) throws Exception {
    Path result = Files.createTempFile("throughput", ".txt");
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("spout", new Sentences(result.toString(), List.of(args).contains("idle")));
    builder.setBolt("split", new WordCount.Split(), 2).shuffleGrouping("spout");
    builder.setBolt("count", new Count(), 2).fieldsGrouping("split", new Fields("word"));
    Config conf = new Config();
    conf.setMaxSpoutPending(10_000);
    conf.put(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, true);
    StormSubmitter.submitTopology("throughput", conf, builder.createTopology());

    while (Files.size(result) == 0) {
      Thread.sleep(1000);
    }
    System.out.println(Files.readString(result));
    Files.delete(result);
    KillOptions now = new KillOptions();
    now.set_wait_secs(0);
    NimbusClient.withConfiguredClient(nimbus -> nimbus.killTopologyWithOpts("throughput", now));
  }

  private static final class Sentences extends BaseRichSpout {
    private static final long serialVersionUID = 1L;

    private final String result;
    private final boolean isIdle;
    private final AtomicLong acks = new AtomicLong();
    private List<String> sentences = List.of();
    private transient @Nullable SpoutOutputCollector collector;
    private long next;

    Sentences(String result, boolean isIdle) {
      this.result = result;
      this.isIdle = isIdle;
    }

    @Override
    public void open(
        Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
      this.collector = collector;
      Random random = new Random(1);
      sentences =
          Stream.generate(
                  () ->
                      random
                          .doubles(WORDS_PER_SENTENCE)
                          .mapToObj(x -> "word" + (int) Math.pow(10_000, x))
                          .collect(joining(" ")))
              .limit(10_000)
              .toList();
      new Thread(this::measure).start();
    }

    @Override
    public void nextTuple() {
      if (!isIdle) {
        requireNonNull(collector)
            .emit(new Values(sentences.get((int) (next % sentences.size()))), next++);
      }
    }

    @Override
    public void ack(Object id) {
      acks.lazySet(acks.get() + 1);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("sentence"));
    }

    private void measure() {
      Utils.sleep(WARM_UP.toMillis());
      long acksBefore = acks.get();
      Duration cpuBefore = cpuTime();
      long start = System.nanoTime();
      Utils.sleep(MEASURED.toMillis());
      double nanos = (double) (System.nanoTime() - start);
      String text =
          "%.2f M words/s on %.2f cores"
              .formatted(
                  1e3 * WORDS_PER_SENTENCE * (double) (acks.get() - acksBefore) / nanos,
                  (double) cpuTime().minus(cpuBefore).toNanos() / nanos);
      try {
        Files.writeString(Path.of(result), text);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private static Duration cpuTime() {
      return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
  }

  private static final class Count extends BaseBasicBolt {
    private static final long serialVersionUID = 1L;

    private final Map<String, Long> counts = new HashMap<>();

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      counts.merge(input.getString(0), 1L, Long::sum);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
