package dev.landfall.internal.launch;

import dev.landfall.internal.worker.Folders;
import java.io.Closeable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/**
 * An engine's job that carries one topology.
 *
 * @param result completes when the job has ended, exceptionally if it failed
 * @param stopper ends the job and frees what it holds, after the executors here have stopped
 */
public record Job(CompletableFuture<?> result, AutoCloseable stopper) {
  /** Runs no task, for a topology that is only looked at. It can be activated and killed. */
  public static final Job IDLE = new Job(new CompletableFuture<>(), () -> {});

  /** Starts a job that keeps its files in the given folder. */
  public interface Starter {
    Job start(Path folder) throws Exception;
  }

  /**
   * Starts a job with a folder that is removed when the job has stopped, or has failed to start.
   */
  public static Job withTemporaryFolder(Starter starter) throws Exception {
    Path folder = Files.createTempDirectory("landfall-engine-");
    Closeable removal = () -> Folders.remove(folder);
    try {
      Job job = starter.start(folder);
      return new Job(
          job.result,
          () -> {
            try (removal) {
              job.stopper.close();
            }
          });
    } catch (Exception | Error e) {
      removal.close();
      throw e;
    }
  }
}
