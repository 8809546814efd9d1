package dev.landfall.cli.internal.local;

import static java.util.Objects.requireNonNull;

import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.program.EngineLoader;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.launch.Job;
import dev.landfall.internal.plan.DurableState;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.runtime.RuntimeRegistry;
import dev.landfall.internal.state.HeapStateStore;
import dev.landfall.internal.state.Restore;
import dev.landfall.internal.state.SavepointException;
import dev.landfall.internal.state.SavepointFiles;
import dev.landfall.internal.state.StateManifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.storm.Config;
import org.apache.storm.shade.com.google.common.base.Throwables;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Gives a local run's stateful bolts the state of a savepoint, and writes one at the end. Thread
 * safe.
 */
final class LocalSavepoints {
  private final SavepointFiles files;
  private final Optional<SavepointFiles.Content> saved;
  private final boolean mayDropState;
  private final @Nullable Path directory;
  private final List<HeapStateStore> stores = new CopyOnWriteArrayList<>();
  private boolean hasSucceeded = true;

  /**
   * Reads the savepoint and makes the directory now, so that a mistake shows before anything runs.
   */
  LocalSavepoints(Optional<Restore> restore, @Nullable Path directory) throws IOException {
    this.directory = directory;
    if (directory != null
        && !directory.toFile().mkdirs()
        && !(Files.isDirectory(directory) && Files.isWritable(directory))) {
      throw CommandException.usage(
          "Cannot write to " + directory + ". Give --savepoint a writable folder.");
    }
    files = EngineLoader.loadSavepointFiles();
    mayDropState = restore.map(Restore::mayDropState).orElse(false);
    saved = restore.map(each -> read(each.path()));
  }

  /** Returns the setting that makes the state durable, unless storm.yaml names a provider. */
  Map<String, Object> conf() {
    return Utils.readStormConfig().get(Config.TOPOLOGY_STATE_PROVIDER) == null
        ? Map.of(Config.TOPOLOGY_STATE_PROVIDER, DurableState.PROVIDER)
        : Map.of();
  }

  /** Returns an engine that gives each topology its store before it starts. */
  Engine around(Engine engine) {
    return new Engine() {
      @Override
      public String name() {
        return engine.name();
      }

      @Override
      public Job start(Plan plan) throws Exception {
        connect(plan);
        return engine.start(plan);
      }
    };
  }

  /**
   * Writes a savepoint of each topology that has state, once, and prints its folder. Returns
   * whether all went well.
   */
  synchronized boolean write() {
    for (HeapStateStore store : directory == null ? List.<HeapStateStore>of() : stores) {
      Path folder =
          requireNonNull(directory)
              .resolve("savepoint-" + UUID.randomUUID().toString().substring(0, 13))
              .toAbsolutePath();
      try {
        SavepointFiles.Content content = store.content();
        files.write(content, "file:" + folder);
        System.err.printf(
            "landfall: The state of \"%s\" is in %s%n", content.manifest().topology(), folder);
      } catch (Exception e) {
        System.err.printf(
            "landfall: No savepoint could be written to %s (%s).%n",
            folder, Throwables.getRootCause(e));
        hasSucceeded = false;
      }
    }
    stores.clear();
    return hasSucceeded;
  }

  private void connect(Plan plan) {
    StateManifest manifest = StateManifest.of(plan);
    Map<String, Map<String, byte[]>> tables = new HashMap<>();
    if (saved.isPresent()) {
      try {
        if (!mayDropState) {
          saved.get().manifest().requireFit(manifest);
        }
      } catch (SavepointException e) {
        throw new Engine.Refusal(requireNonNull(e.getMessage()));
      }
      tables.putAll(saved.get().tables());
      saved.get().manifest().keysDroppedBy(manifest).forEach(tables::remove);
    }
    if (!manifest.tasks().isEmpty()) {
      stores.add(
          new HeapStateStore(plan, RuntimeRegistry.registered(plan).state().stateClient(), tables));
    } else if (directory != null) {
      System.err.printf(
          "landfall: \"%s\" gets no savepoint, since it has no stateful bolt that leaves its state to Landfall.%n",
          manifest.topology());
    }
  }

  private SavepointFiles.Content read(String path) {
    try {
      return files.read(path);
    } catch (SavepointException e) {
      throw CommandException.failure(requireNonNull(e.getMessage()));
    } catch (Exception e) {
      throw CommandException.failure(
          "The savepoint %s cannot be read (%s). If it is damaged, copy its whole folder again."
              .formatted(path, Throwables.getRootCause(e)));
    }
  }
}
