package dev.landfall.internal.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.internal.blobstore.BlobLocalizer;
import dev.landfall.internal.blobstore.MappedBlob;
import dev.landfall.internal.link.Launch;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.remote.WorkerBundle;
import dev.landfall.internal.worker.Folders;
import dev.landfall.internal.worker.Resources;
import dev.landfall.internal.worker.WorkerFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.storm.utils.ConfigUtils;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * A worker's files on its machine, which last through its processes: its class path, plan,
 * resources and blobs. Only this JVM's user can enter the folders. Thread safe.
 */
final class WorkerInstallation {
  /** Linux allows the address of a socket 107 bytes, and macOS 103. */
  private static final int MAX_SOCKET_FOLDER_BYTES = 60;

  private final Plan plan;
  private final Machine machine;
  private final WorkerFolder folder;
  private final Path sockets;
  private final BlobLocalizer blobs;
  private @Nullable WorkerBundle bundle;
  private volatile Map<String, Long> blobVersions = Map.of();

  WorkerInstallation(Plan plan, Machine machine) throws IOException {
    this.plan = plan;
    this.machine = machine;
    List<MappedBlob> mapped = MappedBlob.allIn(plan.submission().conf());
    Path root = Files.createTempDirectory(machine.temp().toAbsolutePath(), "landfall-worker-");
    boolean isShort = root.toString().getBytes(UTF_8).length <= MAX_SOCKET_FOLDER_BYTES;
    try {
      sockets = Files.createTempDirectory(isShort ? root : Path.of("/tmp"), "landfall-link-");
    } catch (IOException e) {
      Folders.remove(root);
      throw e;
    }
    folder = new WorkerFolder(root);
    blobs = new BlobLocalizer(mapped, machine.blobs(), root.resolve("blobs"));
  }

  Launch newLaunch(int worker) {
    return new Launch(worker, folder, sockets, UUID.randomUUID().toString());
  }

  /** Gives a new process a fresh working directory, and returns its command. */
  synchronized ProcessBuilder prepare(Launch launch, int port) throws IOException {
    if (bundle == null) {
      bundle = extract();
    }
    WorkerCommand command = new WorkerCommand(plan, machine, port, bundle, launch);
    Path directory = folder.workingDirectory();
    Folders.remove(directory);
    Files.createDirectories(folder.temp());
    Files.createDirectories(Path.of(folder.pidDir()));
    Files.createSymbolicLink(directory.resolve(ConfigUtils.RESOURCES_SUBDIR), folder.resources());
    Files.createSymbolicLink(
        directory.resolve("artifacts"), Files.createDirectories(command.artifacts()));
    blobs.linkFrom(directory);
    blobs.linkFrom(folder.root()); // As on Storm, they are also beside the code directory.
    blobVersions = blobs.versions();
    return command.build();
  }

  /**
   * See {@link BlobLocalizer#update}. It leaves the first fetch to {@link #prepare}. A store that
   * hangs must hold up neither a new process nor the end, so it fetches without the lock.
   */
  boolean update(MappedBlob blob) throws IOException {
    if (!blobVersions.containsKey(blob.localName()) || !blobs.update(blob)) {
      return false;
    }
    synchronized (this) {
      if (blobVersions.isEmpty()) {
        remove(); // It was removed during the fetch, which has made its folder again.
        return false;
      }
      blobVersions = blobs.versions();
      return true;
    }
  }

  Map<String, Long> blobVersions() {
    return blobVersions;
  }

  synchronized void remove() {
    blobVersions = Map.of();
    Folders.remove(sockets);
    Folders.remove(folder.root());
  }

  private WorkerBundle extract() throws IOException {
    Files.write(folder.plan(), Utils.javaSerialize(plan));
    WorkerBundle extracted =
        WorkerBundle.extract(WorkerInstallation.class.getClassLoader(), folder.root());
    List<Path> withResources = new ArrayList<>();
    for (Path jar : extracted.jars()) {
      if (Resources.areIn(jar)) {
        withResources.add(jar);
      }
    }
    Resources.copy(withResources, Files.createDirectory(folder.resources()));
    return extracted;
  }
}
