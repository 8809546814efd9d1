package dev.landfall.cluster.internal.job;

import dev.landfall.cluster.internal.control.TopologyStatus;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.highavailability.HighAvailabilityServicesUtils;
import org.apache.flink.runtime.jobmanager.HighAvailabilityMode;
import org.apache.flink.util.function.FunctionUtils;

/**
 * Keeps a topology's status through the loss of the JobManager. It lies beside the job's jars in
 * the storage for high availability, so Flink removes it with them. The status is the name of an
 * empty file, which no crash can leave half written.
 */
final class StatusFolder {
  private static final String PREFIX = "landfall-status-1_";

  private final Path folder;

  StatusFolder(String storage, JobID job) {
    folder = new Path(storage, "blob/job_" + job);
  }

  /** Returns the cluster's storage, if it has high availability. */
  static Optional<String> storageIn(Configuration settings) {
    return HighAvailabilityMode.isHighAvailabilityModeActivated(settings)
        ? Optional.of(
            HighAvailabilityServicesUtils.getClusterHighAvailableStoragePath(settings).toString())
        : Optional.empty();
  }

  /** Whether an earlier JobManager has run the job. */
  boolean hasStarted() {
    return !FunctionUtils.uncheckedSupplier(this::files).get().isEmpty();
  }

  /** Returns the latest status, and earlier ones that a crash has left. */
  List<TopologyStatus> read() throws IOException {
    return files().stream()
        .map(file -> file.getName().split("_", -1))
        .map(
            parts ->
                new TopologyStatus(
                    Long.parseLong(parts[1]),
                    TopologyStatus.State.valueOf(parts[2]),
                    Long.parseLong(parts[3])))
        .toList();
  }

  void write(TopologyStatus status) throws IOException {
    FileSystem system = folder.getFileSystem();
    Path latest =
        new Path(
            folder, PREFIX + status.version() + "_" + status.state() + "_" + status.endAtMillis());
    system.create(latest, FileSystem.WriteMode.OVERWRITE).close();
    for (Path file : files()) {
      if (!file.getName().equals(latest.getName())) {
        system.delete(file, false);
      }
    }
  }

  private List<Path> files() throws IOException {
    FileSystem system = folder.getFileSystem();
    return !system.exists(folder)
        ? List.of()
        : Stream.of(system.listStatus(folder))
            .map(FileStatus::getPath)
            .filter(file -> file.getName().startsWith(PREFIX))
            .toList();
  }
}
