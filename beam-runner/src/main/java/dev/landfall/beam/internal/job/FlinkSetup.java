package dev.landfall.beam.internal.job;

import dev.landfall.beam.internal.pipeline.TaskKey;
import dev.landfall.beam.internal.pipeline.TaskPlacement;
import dev.landfall.internal.plan.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.runners.flink.FlinkRunner;
import org.apache.beam.runners.flink.adapter.FlinkKey;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.environment.LocalStreamEnvironment;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.storm.shade.net.minidev.json.JSONStyle;
import org.apache.storm.shade.net.minidev.json.JSONValue;

/** All that is particular to Beam's Flink runner, its internals included. */
final class FlinkSetup {
  /** Subtasks only carry batches, while executors have threads of their own, so few are needed. */
  private static final int MAX_LOCAL_PARALLELISM = 2;

  private static final int MAX_PARALLELISM = 128;
  private static final String LOOPBACK = "127.0.0.1";

  private FlinkSetup() {}

  static TaskPlacement apply(Plan plan, PipelineOptions given, Path folder) throws IOException {
    FlinkPipelineOptions options = given.as(FlinkPipelineOptions.class);
    boolean isInOneJvm = isInOneJvm(given);
    if (!isInOneJvm) {
      requireNoRescaling(options);
    }
    size(
        options,
        isInOneJvm ? Math.min(plan.width(), MAX_LOCAL_PARALLELISM) : plan.width(),
        isInOneJvm);
    if (options.getFlinkConfDir() == null && System.getenv("FLINK_CONF_DIR") == null) {
      Map<String, Object> conf = new TreeMap<>(Map.of("execution.buffer-timeout.interval", "0 ms"));
      if (isInOneJvm) {
        conf.putAll(miniClusterConf(plan, options.getParallelism(), folder));
      }
      Files.writeString(
          folder.resolve("config.yaml"), JSONValue.toJSONString(conf, JSONStyle.LT_COMPRESS));
      options.setFlinkConfDir(folder.toString());
    }
    return placement(options, isInOneJvm);
  }

  /**
   * Sets up a pipeline that goes into the Flink environment of the calling program. Returns a key
   * for each subtask.
   */
  static List<TaskKey> inContext(PipelineOptions given, int parallelism) {
    FlinkPipelineOptions options = given.as(FlinkPipelineOptions.class);
    options.setRunner(FlinkRunner.class);
    options.setFilesToStage(List.of());
    // With checkpoints on, a source that has ended would otherwise never let the job finish.
    options.setShutdownSourcesAfterIdleMs(0L);
    options.setMaxParallelism(parallelism);
    size(options, parallelism, false);
    return IntStream.range(0, parallelism)
        .mapToObj(subtask -> keyOnSubtask(subtask, subtask, parallelism, parallelism))
        .toList();
  }

  private static void size(FlinkPipelineOptions options, int parallelism, boolean isInOneJvm) {
    options.setAttachedMode(isInOneJvm);
    options.setFasterCopy(true);
    if (options.getParallelism() <= 0) {
      options.setParallelism(parallelism);
    }
    if (options.getMaxParallelism() <= 0) {
      options.setMaxParallelism(Math.max(MAX_PARALLELISM, options.getParallelism()));
    }
  }

  private static TaskPlacement placement(FlinkPipelineOptions options, boolean isInOneJvm) {
    int parallelism = options.getParallelism();
    int maxParallelism = options.getMaxParallelism();
    return new TaskPlacement(
        isInOneJvm,
        isInOneJvm ? 0 : parallelism,
        (executor, task) ->
            keyOnSubtask(task, executor.index() % parallelism, parallelism, maxParallelism));
  }

  static boolean isInOneJvm(PipelineOptions options) {
    String master = options.as(FlinkPipelineOptions.class).getFlinkMaster();
    return master.equals("[local]")
        || (master.equals(FlinkPipelineOptions.AUTO)
            && StreamExecutionEnvironment.getExecutionEnvironment()
                instanceof LocalStreamEnvironment);
  }

  /**
   * An unaligned checkpoint would hold batches, which mean nothing to the tasks after a restart.
   */
  static void requireAlignedCheckpoints(PipelineOptions given) {
    FlinkPipelineOptions options = given.as(FlinkPipelineOptions.class);
    Configuration settings = settingsOf(options);
    if ((options.getUnalignedCheckpointEnabled()
            || settings.get(CheckpointingOptions.ENABLE_UNALIGNED))
        && (hasCheckpoints(options)
            || settings.contains(CheckpointingOptions.CHECKPOINTING_INTERVAL))) {
      throw new IllegalArgumentException(
          "A topology cannot be restored from an unaligned checkpoint. Turn off --unalignedCheckpointEnabled, and %s in Flink's settings."
              .formatted(CheckpointingOptions.ENABLE_UNALIGNED.key()));
    }
  }

  /** Refuses the settings whose purpose is to change a job's parallelism. */
  private static void requireNoRescaling(FlinkPipelineOptions options) {
    Map<String, String> settings = settingsOf(options).toMap();
    if ("reactive".equalsIgnoreCase(settings.get("scheduler-mode"))
        || (Boolean.parseBoolean(settings.get("job.autoscaler.enabled"))
            && Boolean.parseBoolean(
                settings.getOrDefault("job.autoscaler.scaling.enabled", "true")))) {
      throw new IllegalArgumentException(
          "Flink's reactive mode and autoscaler change a job's parallelism, but a topology's tasks are fixed to their subtasks. Turn them off in Flink's settings.");
    }
  }

  /**
   * Returns Flink's settings as the runner will find them: the caller's, under those of the conf
   * folder.
   */
  private static Configuration settingsOf(FlinkPipelineOptions options) {
    Configuration settings =
        Configuration.fromMap(
            StreamExecutionEnvironment.getExecutionEnvironment().getConfiguration().toMap());
    String folder = options.getFlinkConfDir();
    settings.addAll(
        folder == null || folder.isEmpty()
            ? GlobalConfiguration.loadConfiguration()
            : GlobalConfiguration.loadConfiguration(folder));
    return settings;
  }

  static boolean hasCheckpoints(PipelineOptions options) {
    return options.as(FlinkPipelineOptions.class).getCheckpointingInterval() > 0;
  }

  /** Searches a salt, so that an executor's tasks share a subtask and executors spread evenly. */
  static TaskKey keyOnSubtask(int task, int subtask, int parallelism, int maxParallelism) {
    for (int salt = 0; ; salt++) {
      TaskKey key = new TaskKey(task, salt);
      if (KeyGroupRangeAssignment.assignKeyToParallelOperator(
              FlinkKey.of(key, TaskKey.CODER), maxParallelism, parallelism)
          == subtask) {
        return key;
      }
    }
  }

  private static Map<String, Object> miniClusterConf(Plan plan, int parallelism, Path folder) {
    Map<String, Object> conf = new TreeMap<>();
    Stream.of(
            "jobmanager.bind-host",
            "taskmanager.bind-host",
            "taskmanager.host",
            "rest.bind-address",
            "rest.address")
        .forEach(key -> conf.put(key, LOOPBACK));
    conf.put("io.tmp.dirs", folder.toString());
    conf.put("web.tmpdir", folder.toString());
    // With an empty class path Flink would use the system loader, which may be the topology's.
    conf.put("pipeline.classpaths", List.of(folder.toUri().toString()));
    long connections = (long) plan.edges().size() + plan.components().size();
    String network = 4096 + 128 * connections * (parallelism + 1) * (parallelism + 1) + "kb";
    conf.put("taskmanager.memory.network.min", network);
    conf.put("taskmanager.memory.network.max", network);
    return conf;
  }
}
