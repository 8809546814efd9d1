package dev.landfall.flink.internal.savepoint;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.internal.state.SavepointException;
import dev.landfall.internal.state.StateManifest;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.state.DefaultOperatorStateBackendBuilder;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.OperatorStateHandle;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.runtime.state.filesystem.FileStateHandle;
import org.apache.storm.shade.com.google.common.base.Throwables;

/**
 * What a savepoint's or checkpoint's {@code _metadata} says, once its files have been found whole.
 *
 * @param manifest is empty if it has no state of Storm's
 * @param isIncremental whether only RocksDB can read it
 */
public record SavepointMetadata(
    String path,
    Set<OperatorID> operators,
    Optional<StateManifest> manifest,
    boolean isIncremental) {
  private static final String FILE = "_metadata";

  /** Throws {@link SavepointException} for all that makes it useless. */
  public static SavepointMetadata read(String path) {
    try {
      Path given = new Path(path);
      Path folder = given.getName().equals(FILE) ? given.getParent() : given;
      Path file = new Path(folder, FILE);
      if (!file.getFileSystem().exists(file)) {
        throw missing(folder);
      }
      try (var in = new DataInputStream(new BufferedInputStream(file.getFileSystem().open(file)))) {
        return of(
            path,
            Checkpoints.loadCheckpointMetadata(
                in, SavepointMetadata.class.getClassLoader(), folder.toString()));
      }
    } catch (SavepointException clear) {
      throw clear;
    } catch (Exception e) {
      throw new SavepointException(
          "The savepoint %s cannot be read (%s). If it is cut or damaged, copy its whole folder again."
              .formatted(path, Throwables.getRootCause(e)));
    }
  }

  /** Refuses a savepoint that has none of these operators, nor state of Storm's. */
  public void requireOfLandfall(Collection<String> uids) {
    if (manifest.isEmpty() && uids.stream().map(StateFormat::idOf).noneMatch(operators::contains)) {
      throw new SavepointException(
          "The savepoint %s has no state of a Storm topology. Give one that Landfall has written."
              .formatted(path));
    }
  }

  /** Refuses a savepoint that has no state of Storm's. */
  public StateManifest requireManifest() {
    requireOfLandfall(List.of());
    return manifest.orElseThrow();
  }

  private static SavepointMetadata of(String path, CheckpointMetadata metadata) throws Exception {
    Set<OperatorID> operators = new HashSet<>();
    Optional<StateManifest> manifest = Optional.empty();
    boolean isIncremental = false;
    for (OperatorState operator : metadata.getOperatorStates()) {
      operators.add(operator.getOperatorID());
      if (operator.getOperatorID().equals(StateFormat.idOf(StateFormat.UID))) {
        List<OperatorStateHandle> lists = new ArrayList<>();
        for (OperatorSubtaskState subtask : operator.getStates()) {
          lists.addAll(subtask.getManagedOperatorState());
          for (KeyedStateHandle keyed : subtask.getManagedKeyedState()) {
            isIncremental |= keyed instanceof IncrementalKeyedStateHandle;
            for (StreamStateHandle each : filesOf(keyed)) {
              requireWhole(each);
            }
          }
        }
        manifest = Optional.of(manifestIn(lists));
      }
    }
    return new SavepointMetadata(path, operators, manifest, isIncremental);
  }

  private static List<StreamStateHandle> filesOf(KeyedStateHandle keyed) {
    if (keyed instanceof IncrementalKeyedStateHandle incremental) {
      return incremental.getSharedStateHandles().stream()
          .map(IncrementalKeyedStateHandle.HandleAndLocalPath::getHandle)
          .toList();
    }
    return keyed instanceof KeyGroupsStateHandle full
        ? List.of(full.getDelegateStateHandle())
        : List.of();
  }

  private static void requireWhole(StreamStateHandle handle) throws IOException {
    if (handle instanceof FileStateHandle file) {
      long length = file.getFilePath().getFileSystem().getFileStatus(file.getFilePath()).getLen();
      if (length < file.getStateSize()) {
        throw new EOFException(
            "%s has %d of its %d bytes"
                .formatted(file.getFilePath().getName(), length, file.getStateSize()));
      }
    }
  }

  private static StateManifest manifestIn(List<OperatorStateHandle> handles) throws Exception {
    try (var streams = new CloseableRegistry();
        var backend =
            new DefaultOperatorStateBackendBuilder(
                    SavepointMetadata.class.getClassLoader(),
                    new ExecutionConfig(),
                    false,
                    handles,
                    streams)
                .build()) {
      return StateManifest.parse(
          backend.getUnionListState(StateFormat.manifest()).get().iterator().next());
    }
  }

  /** The folder of a job that was lost has its checkpoints one level down. */
  private static SavepointException missing(Path folder) throws IOException {
    FileSystem system = folder.getFileSystem();
    Path latest = null;
    long latestNumber = -1;
    for (FileStatus child :
        requireNonNullElse(
            system.exists(folder) ? system.listStatus(folder) : null, new FileStatus[0])) {
      String name = child.getPath().getName();
      long number =
          name.matches("chk-\\d{1,18}") ? Long.parseLong(name.substring("chk-".length())) : -1;
      if (number > latestNumber && system.exists(new Path(child.getPath(), FILE))) {
        latest = child.getPath();
        latestNumber = number;
      }
    }
    return new SavepointException(
        latest != null
            ? "%s is a job's folder of checkpoints. Give the latest of them, which is %s."
                .formatted(folder, latest)
            : "There is no savepoint at %s, since it has no %s. Give the folder that Landfall printed when it saved the state."
                .formatted(folder, FILE));
  }
}
