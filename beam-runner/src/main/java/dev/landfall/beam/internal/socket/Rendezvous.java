package dev.landfall.beam.internal.socket;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Says where each executor listens, through one small file for each in a shared folder. */
final class Rendezvous {
  private final Path folder;
  private final Set<Path> own = ConcurrentHashMap.newKeySet();

  Rendezvous(Path folder) {
    this.folder = folder;
  }

  void publish(int executor, String host, int port) throws IOException {
    Path draft = Files.createDirectories(folder).resolve(UUID.randomUUID() + ".tmp");
    Files.writeString(draft, host + " " + port);
    own.add(Files.move(draft, fileOf(executor), StandardCopyOption.ATOMIC_MOVE));
  }

  /** Throws if the executor has not started yet. */
  InetSocketAddress find(int executor) throws IOException {
    String[] parts = Files.readString(fileOf(executor)).split(" ", 2);
    return new InetSocketAddress(parts[0], Integer.parseInt(parts[1]));
  }

  void withdraw() throws IOException {
    for (Path file : own) {
      Files.deleteIfExists(file);
    }
    var unused = folder.toFile().delete(); // Only the last JVM finds it empty.
  }

  private Path fileOf(int executor) {
    return folder.resolve("executor-" + executor);
  }
}
