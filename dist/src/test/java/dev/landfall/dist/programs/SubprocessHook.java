package dev.landfall.dist.programs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.storm.hooks.BaseWorkerHook;
import org.apache.storm.task.WorkerUserContext;

/**
 * Gives each worker a child and a grandchild that nothing here ends, and records under "end" that
 * this hook and a shutdown hook of the JVM have run.
 */
final class SubprocessHook extends BaseWorkerHook {
  private transient Path folder;

  @Override
  public void start(Map<String, Object> conf, WorkerUserContext context) {
    folder = Path.of((String) conf.get("folder"));
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> TaskLog.write(folder, "end", "shutdown hook")));
    try {
      // The line comes once the grandchild exists.
      new ProcessBuilder("bash", "-c", "sleep 1800 & echo; wait").start().getInputStream().read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void shutdown() {
    TaskLog.write(folder, "end", "worker hook");
  }
}
