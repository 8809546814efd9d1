package dev.landfall.internal.link;

import dev.landfall.internal.worker.Subprocesses;
import dev.landfall.internal.worker.WorkerFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * What a supervisor tells a worker process on its command line.
 *
 * @param sockets the private folder of the two sockets
 * @param id is unique to this process
 */
public record Launch(int worker, WorkerFolder folder, Path sockets, String id) {
  /** Holds the id in the environment of the process, and so of all that it starts. */
  public static final String ID_VARIABLE = "LANDFALL_WORKER_ID";

  /** A worker whose TaskManager ends has this long, since Flink halts after 5 seconds. */
  public static final Duration LIMIT_WITHOUT_TASK_MANAGER = Duration.ofSeconds(3);

  public static Launch parse(String[] arguments) {
    return new Launch(
        Integer.parseInt(arguments[0]),
        new WorkerFolder(Path.of(arguments[1])),
        Path.of(arguments[2]),
        arguments[3]);
  }

  public List<String> arguments() {
    return List.of(Integer.toString(worker), folder.root().toString(), sockets.toString(), id);
  }

  /** Where the supervisor listens for the control link. */
  public Path supervisorSocket() {
    return sockets.resolve("s");
  }

  /** Where the worker listens for the links that carry batch records. */
  public Path workerSocket() {
    return sockets.resolve("w");
  }

  /** Ends the processes that the worker has started, also those that have left its tree. */
  public void endSubprocesses() {
    Subprocesses.withEnvironment(ID_VARIABLE, id).end();
  }
}
