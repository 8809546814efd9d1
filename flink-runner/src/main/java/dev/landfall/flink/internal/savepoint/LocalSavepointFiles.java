package dev.landfall.flink.internal.savepoint;

import static java.util.Objects.requireNonNull;

import dev.landfall.flink.internal.flinkapi.MiniClusterJobs;
import dev.landfall.internal.launch.Job;
import dev.landfall.internal.state.SavepointException;
import dev.landfall.internal.state.SavepointFiles;
import dev.landfall.internal.state.StateManifest;
import dev.landfall.internal.workarounds.ContextLoader;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.runtime.state.hashmap.HashMapStateBackend;
import org.apache.flink.state.api.OperatorIdentifier;
import org.apache.flink.state.api.OperatorTransformation;
import org.apache.flink.state.api.SavepointWriter;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/**
 * Reads and writes a savepoint by a small job of the State Processor API, on a MiniCluster in this
 * JVM.
 */
public final class LocalSavepointFiles implements SavepointFiles {
  /** By job. The jobs' functions are copies, and share the tables through this. */
  private static final Map<String, Map<String, Map<String, byte[]>>> TABLES =
      new ConcurrentHashMap<>();

  private interface Program {
    void addTo(StreamExecutionEnvironment env, String job) throws IOException;
  }

  static Map<String, Map<String, byte[]>> tablesOf(String job) {
    return requireNonNull(TABLES.get(job));
  }

  @Override
  public Content read(String path) throws Exception {
    SavepointMetadata metadata = SavepointMetadata.read(path);
    StateManifest manifest = metadata.requireManifest();
    if (metadata.isIncremental()) {
      throw new SavepointException(
          "%s is a checkpoint of RocksDB's, which a local run cannot read. Start it on a cluster, and take a savepoint there."
              .formatted(path));
    }

    Map<String, Map<String, byte[]>> tables = new ConcurrentHashMap<>();
    run(
        tables,
        (env, job) ->
            EntryReader.addTo(env, path, manifest.keys())
                .map(
                    entry ->
                        tablesOf(job)
                                .computeIfAbsent(entry.f0, task -> new HashMap<>())
                                .put(entry.f1, entry.f2)
                            == null,
                    Types.BOOLEAN)
                .sinkTo(new DiscardingSink<>()));
    return new Content(manifest, tables);
  }

  @Override
  public void write(Content content, String path) throws Exception {
    run(
        content.tables(),
        (env, job) ->
            SavepointWriter.newSavepoint(env, new HashMapStateBackend(), StateFormat.KEY_GROUPS)
                .withOperator(
                    OperatorIdentifier.forUid(StateFormat.UID),
                    OperatorTransformation.bootstrapWith(env.fromData(content.manifest().keys()))
                        .keyBy(task -> task, Types.STRING)
                        .transform(new EntryWriter(content.manifest(), job)))
                .write(path));
  }

  private static void run(Map<String, Map<String, byte[]>> tables, Program program)
      throws Exception {
    String name = UUID.randomUUID().toString();
    TABLES.put(name, tables);
    try (ContextLoader unused = new ContextLoader(LocalSavepointFiles.class.getClassLoader())) {
      Configuration conf =
          MiniClusterJobs.settings()
              .set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH)
              .set(CoreOptions.DEFAULT_PARALLELISM, 1);
      StreamExecutionEnvironment env = new StreamExecutionEnvironment(conf);
      program.addTo(env, name);
      Job job = MiniClusterJobs.run(env, conf, name, 1);
      try (AutoCloseable cluster = job.stopper()) {
        job.result().get();
      }
    } finally {
      TABLES.remove(name);
    }
  }
}
