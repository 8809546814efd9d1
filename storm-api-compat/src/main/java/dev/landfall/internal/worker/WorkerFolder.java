package dev.landfall.internal.worker;

import java.nio.file.Path;
import org.apache.storm.utils.ConfigUtils;

/**
 * The private folder of a worker on a cluster. The supervisor fills it, and it lasts through the
 * worker's processes, each of which gets a fresh working directory in it.
 */
public record WorkerFolder(Path root) implements WorkerFiles {
  /** The serialized plan. */
  public Path plan() {
    return root.resolve("plan");
  }

  /** The jar's {@code resources}, to which the working directory has a link. */
  public Path resources() {
    return root.resolve(ConfigUtils.RESOURCES_SUBDIR);
  }

  public Path logs() {
    return root.resolve("logs");
  }

  public Path workingDirectory() {
    return root.resolve("run");
  }

  public Path temp() {
    return workingDirectory().resolve("tmp");
  }

  @Override
  public String codeDir() {
    return resources().toString();
  }

  @Override
  public String pidDir() {
    return workingDirectory().resolve("pids").toString();
  }

  @Override
  public Subprocesses findSubprocesses() {
    return Subprocesses.of(Path.of(pidDir()), resources());
  }

  /** Leaves the files to the supervisor, since shutdown hooks may still need them. */
  @Override
  public void delete() {}
}
