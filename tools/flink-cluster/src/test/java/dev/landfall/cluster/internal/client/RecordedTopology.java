package dev.landfall.cluster.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.hooks.BaseWorkerHook;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.task.WorkerUserContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;

/**
 * Numbers on their way from "spout", once round the cycle of "relay", to "sink". The spout emits as
 * many as the test asks for. The nine tasks record what they do in a folder, which outlasts their
 * workers.
 */
final class RecordedTopology {
  static final int TASKS = 9;
  static final int KEYS = 10;

  /** With this setting each tuple carries an object that cannot be serialized. */
  static final String SENDS_OBJECT = "sends.object";

  private final Folder folder;

  RecordedTopology(Path parent) throws IOException {
    folder = new Folder(Files.createTempDirectory(parent, "topology").toFile());
  }

  StormTopology build() {
    var builder = new TopologyBuilder();
    builder.addWorkerHook(new Hook(folder));
    builder.setSpout("spout", new Spout(folder));
    builder
        .setBolt("relay", new Relay(folder), 2)
        .setNumTasks(4)
        .shuffleGrouping("spout")
        .shuffleGrouping("relay", "loop");
    builder
        .setBolt("sink", new Sink(folder), 2)
        .setNumTasks(4)
        .fieldsGrouping("relay", new Fields("key"));
    return builder.createTopology();
  }

  /** Builds the spout and one sink, with that many bolts in a row between them. */
  StormTopology buildChain(int bolts) {
    var builder = new TopologyBuilder();
    builder.setSpout("c0", new Spout(folder));
    for (int i = 1; i <= bolts; i++) {
      builder.setBolt("c" + i, new Forward()).shuffleGrouping("c" + (i - 1));
    }
    builder.setBolt("sink", new Sink(folder)).shuffleGrouping("c" + bolts);
    return builder.createTopology();
  }

  /** Lets the spout emit that many more numbers, and returns how many that makes. */
  int request(int more) {
    folder.append(Kind.REQUESTS, "\n".repeat(more));
    return folder.requested();
  }

  /**
   * Sends a hundred more numbers, and waits until every number so far is at the sink, and acked.
   */
  void assertFlows() {
    int count = request(100);
    await().until(() -> new HashSet<>(folder.numbers(Kind.ACKS)).size() == count);
    assertThat(received()).containsAll(IntStream.range(0, count).boxed().toList());
  }

  void stallSink() {
    folder.append(Kind.STALL, "");
  }

  void releaseSink() throws IOException {
    Files.delete(folder.file(Kind.STALL).toPath());
  }

  /** Returns the topology id with which each task has started. */
  List<String> starts() {
    return folder.lines(Kind.STARTS);
  }

  /** Returns the thread on which each task has started. */
  List<String> threads() {
    return folder.lines(Kind.THREADS);
  }

  /** Returns the process id of each worker that has started. */
  List<Long> workers() {
    return folder.lines(Kind.WORKERS).stream().map(Long::valueOf).toList();
  }

  int emitted() {
    return folder.lines(Kind.EMITS).size();
  }

  List<Integer> acked() {
    return folder.numbers(Kind.ACKS);
  }

  List<Integer> received() {
    return folder.numbers(Kind.RECEIVED);
  }

  /** Returns each key with the task that has got it. */
  Set<String> keys() {
    return new HashSet<>(folder.lines(Kind.KEYS));
  }

  /** Returns how many tuples have reached the sink with the very object of the spout. */
  int objectsKept() {
    return folder.lines(Kind.OBJECTS).size();
  }

  boolean isSpoutActive() {
    return folder.file(Kind.ACTIVE).exists();
  }

  /** The files of the folder. */
  private enum Kind {
    REQUESTS,
    STALL,
    ACTIVE,
    WORKERS,
    STARTS,
    THREADS,
    EMITS,
    ACKS,
    RECEIVED,
    KEYS,
    OBJECTS
  }

  private record Folder(File path) implements Serializable {
    File file(Kind kind) {
      return new File(path, kind.name());
    }

    /** One appending write keeps the text whole among those of other processes. */
    void append(Kind kind, String text) {
      try (var out = new FileOutputStream(file(kind), true)) {
        out.write(text.getBytes(UTF_8));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    void record(Kind kind, Object line) {
      append(kind, line + "\n");
    }

    void recordStart(TopologyContext context) {
      record(Kind.THREADS, Thread.currentThread().getName());
      record(Kind.STARTS, context.getStormId());
    }

    List<String> lines(Kind kind) {
      try {
        String text = file(kind).exists() ? Files.readString(file(kind).toPath()) : "";
        return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    List<Integer> numbers(Kind kind) {
      return lines(kind).stream().map(Integer::valueOf).toList();
    }

    int requested() {
      return (int) file(Kind.REQUESTS).length();
    }
  }

  private static final class Hook extends BaseWorkerHook {
    private final Folder folder;

    Hook(Folder folder) {
      this.folder = folder;
    }

    @Override
    public void start(Map<String, Object> conf, WorkerUserContext context) {
      folder.record(Kind.WORKERS, ProcessHandle.current().pid());
    }
  }

  private static final class Spout extends BaseRichSpout {
    static final Object IN_MEMORY = new Object();

    private final Folder folder;
    private transient SpoutOutputCollector out;
    private transient Queue<Integer> replays;
    private transient Object payload;
    private transient int next;

    Spout(Folder folder) {
      this.folder = folder;
    }

    @Override
    public void open(
        Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
      folder.recordStart(context);
      out = collector;
      payload = conf.containsKey(SENDS_OBJECT) ? IN_MEMORY : "text";
      replays = new ArrayDeque<>(folder.numbers(Kind.EMITS));
      next = replays.size();
      replays.removeAll(folder.numbers(Kind.ACKS));
    }

    @Override
    public void activate() {
      folder.append(Kind.ACTIVE, "");
    }

    @Override
    public void deactivate() {
      var unused = folder.file(Kind.ACTIVE).delete();
    }

    @Override
    public void nextTuple() {
      if (!replays.isEmpty()) {
        emit(replays.remove());
      } else if (next < folder.requested()) {
        folder.record(Kind.EMITS, next);
        emit(next++);
      }
    }

    private void emit(int number) {
      out.emit(new Values(number, number % KEYS, payload), number);
    }

    @Override
    public void ack(Object id) {
      folder.record(Kind.ACKS, id);
    }

    @Override
    public void fail(Object id) {
      replays.add((Integer) id);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n", "key", "payload"));
    }
  }

  private static final class Forward extends BaseBasicBolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      out.emit(input.getValues());
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n", "key", "payload"));
    }
  }

  private static final class Relay extends BaseBasicBolt {
    private final Folder folder;

    Relay(Folder folder) {
      this.folder = folder;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      folder.recordStart(context);
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      out.emit(input.getSourceStreamId().equals("loop") ? "default" : "loop", input.getValues());
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n", "key", "payload"));
      declarer.declareStream("loop", new Fields("n", "key", "payload"));
    }
  }

  private static final class Sink extends BaseBasicBolt {
    private final Folder folder;
    private transient int task;

    Sink(Folder folder) {
      this.folder = folder;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      folder.recordStart(context);
      task = context.getThisTaskId();
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      while (folder.file(Kind.STALL).exists()) {
        Utils.sleep(10);
      }
      folder.record(Kind.KEYS, input.getValueByField("key") + " at task " + task);
      if (Spout.IN_MEMORY.equals(input.getValueByField("payload"))) {
        folder.record(Kind.OBJECTS, input.getValueByField("n"));
      }
      folder.record(Kind.RECEIVED, input.getValueByField("n"));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
