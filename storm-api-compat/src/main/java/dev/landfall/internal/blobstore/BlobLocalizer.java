package dev.landfall.internal.blobstore;

import static java.util.stream.Collectors.toMap;

import dev.landfall.internal.worker.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.storm.Config;
import org.apache.storm.generated.KeyNotFoundException;

/**
 * Keeps a worker's copies of the blobs in {@code topology.blobstore.map}. The working directory has
 * a link to each, and that leads to a new version in one step. Thread safe, and only a fetch waits
 * for another.
 */
public final class BlobLocalizer {
  private final List<MappedBlob> blobs;
  private final Supplier<BlobRepository> repository;
  private final Path folder;
  private final Map<MappedBlob, BlobRepository.Version> present = new ConcurrentHashMap<>();

  /** A task may still be reading the copy before the present one, so that stays. */
  private final Map<MappedBlob, Deque<Path>> copies = new HashMap<>();

  /** {@code folder} gets the copies. */
  public BlobLocalizer(List<MappedBlob> blobs, Supplier<BlobRepository> repository, Path folder) {
    this.blobs = blobs;
    this.repository = repository;
    this.folder = folder;
  }

  /** Fetches the blob unless its latest version is here, and returns whether it did. */
  public synchronized boolean update(MappedBlob blob) throws IOException {
    BlobRepository.Version latest;
    try {
      latest = repository.get().latest(blob.key());
    } catch (KeyNotFoundException e) {
      throw new IOException(
          "The blob store has no \"%s\", which %s names. Add it with 'landfall blobstore create', and see that this machine can read %s."
              .formatted(blob.key(), Config.TOPOLOGY_BLOBSTORE_MAP, BlobFiles.SETTING));
    }
    if (latest.equals(present.get(blob))) {
      return false;
    }
    Path copy = Files.createTempDirectory(Files.createDirectories(folder), "version");
    try {
      Path link = Files.createSymbolicLink(copy.resolve("link"), fetch(blob, latest, copy));
      Files.move(link, currentOf(blob), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException | RuntimeException e) {
      Folders.remove(copy);
      throw e;
    }
    present.put(blob, latest);
    Deque<Path> own = copies.computeIfAbsent(blob, unused -> new ArrayDeque<>());
    own.addLast(copy);
    if (own.size() > 2) {
      Folders.remove(own.removeFirst());
    }
    return true;
  }

  /**
   * Gives a folder a link for each local name that is free there. A blob that is here is not
   * fetched, so the store may be away.
   */
  public void linkFrom(Path directory) throws IOException {
    for (MappedBlob blob : blobs) {
      if (!present.containsKey(blob)) {
        var unused = update(blob);
      }
      if (Files.notExists(directory.resolve(blob.localName()), LinkOption.NOFOLLOW_LINKS)) {
        Files.createSymbolicLink(directory.resolve(blob.localName()), currentOf(blob));
      }
    }
  }

  /** Returns the versions that are here, by local name. */
  public Map<String, Long> versions() {
    return present.entrySet().stream()
        .collect(toMap(each -> each.getKey().localName(), each -> each.getValue().number()));
  }

  private Path currentOf(MappedBlob blob) {
    return folder.resolve("current-" + blobs.indexOf(blob));
  }

  private Path fetch(MappedBlob blob, BlobRepository.Version version, Path copy)
      throws IOException {
    Path file = copy.resolve("blob." + version.number());
    try (InputStream in = repository.get().open(version)) {
      if (Files.copy(in, file) != version.bytes()) {
        throw new IOException(
            "The blob \"%s\" is damaged in the store. Upload it again.".formatted(blob.key()));
      }
    }
    return blob.isArchive()
        ? Archives.unpack(blob.key(), file, copy.resolve("unpacked." + version.number()))
        : file;
  }
}
