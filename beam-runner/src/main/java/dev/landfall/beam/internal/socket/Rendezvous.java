package dev.landfall.beam.internal.socket;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Says where each executor listens, through one small file for each in a shared folder. */
final class Rendezvous {
  private final Path folder;
  private final Map<Path, String> own = new ConcurrentHashMap<>();

  Rendezvous(Path folder) {
    this.folder = folder;
  }

  void publish(int executor, String host, int port) throws IOException {
    Path draft = Files.createDirectories(folder).resolve(UUID.randomUUID() + ".tmp");
    String address = host + " " + port;
    Files.writeString(draft, address);
    own.put(Files.move(draft, fileOf(executor), StandardCopyOption.ATOMIC_MOVE), address);
  }

  /** Throws if the executor has not started yet. */
  InetSocketAddress find(int executor) throws IOException {
    String[] parts = Files.readString(fileOf(executor)).split(" ", 2);
    return new InetSocketAddress(parts[0], Integer.parseInt(parts[1]));
  }

  /** Leaves the address of an executor that has started elsewhere while this JVM was cut off. */
  void withdraw() throws IOException {
    for (Map.Entry<Path, String> each : own.entrySet()) {
      try {
        if (Files.readString(each.getKey()).equals(each.getValue())) {
          Files.delete(each.getKey());
        }
      } catch (NoSuchFileException e) {
        // Its later owner has withdrawn it.
      }
    }
    var unused = folder.toFile().delete(); // Only the last JVM finds it empty.
  }

  private Path fileOf(int executor) {
    return folder.resolve("executor-" + executor);
  }
}
