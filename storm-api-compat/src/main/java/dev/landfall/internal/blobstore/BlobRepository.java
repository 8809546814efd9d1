package dev.landfall.internal.blobstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.storm.generated.KeyNotFoundException;
import org.apache.storm.generated.SettableBlobMeta;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.WrappedKeyNotFoundException;
import org.jspecify.annotations.Nullable;

/**
 * Version 1 of the blob store's format. Each key has a folder. A file there has a random name, and
 * counts only once an empty file named {@code KIND_VERSION_BYTES_NAME} says that it is whole. So a
 * reader never sees half an upload, and of two uploads at once the same one wins for everyone.
 * Thread safe.
 */
public final class BlobRepository {
  private static final String ROOT = "blobs-1";
  private static final String DATA = "data";
  private static final String META = "meta";
  private static final Pattern COMMIT =
      Pattern.compile("(data|meta)_(\\d{1,18})_(\\d{1,18})_([\\w-]+)");

  /** The version before the latest stays, for those who are reading it. */
  private static final int VERSIONS_KEPT = 2;

  /** One whole upload. */
  public record Version(String key, long number, long bytes, String file) {}

  private final BlobFiles files;

  public BlobRepository(BlobFiles files) {
    this.files = files;
  }

  public List<String> keys() throws IOException {
    List<String> keys = new ArrayList<>();
    for (String folder : files.list(ROOT)) {
      String key = URLDecoder.decode(folder.replace('=', '%'), UTF_8);
      if (exists(key)) {
        keys.add(key);
      }
    }
    Collections.sort(keys);
    return keys;
  }

  public boolean exists(String key) throws IOException {
    return !versions(key, DATA).isEmpty();
  }

  public Version latest(String key) throws IOException, KeyNotFoundException {
    return latest(key, DATA);
  }

  public InputStream open(Version version) throws IOException {
    return files.open(folderOf(version.key()) + "/" + version.file());
  }

  public SettableBlobMeta meta(String key) throws IOException, KeyNotFoundException {
    try (InputStream in = open(latest(key, META))) {
      return Utils.thriftDeserialize(SettableBlobMeta.class, in.readAllBytes());
    }
  }

  public void setMeta(String key, SettableBlobMeta meta) throws IOException {
    try (Upload upload = new Upload(key, META, null)) {
      upload.write(Utils.thriftSerialize(meta));
      upload.commit();
    }
  }

  /** {@code meta} is null for an update, which keeps the blob's. */
  public Upload upload(String key, @Nullable SettableBlobMeta meta) throws IOException {
    return new Upload(key, DATA, meta);
  }

  public void delete(String key) throws IOException {
    for (Version version : versions(key, DATA)) {
      files.delete(commitOf(DATA, version));
    }
    files.delete(folderOf(key));
  }

  private Version latest(String key, String kind) throws IOException, KeyNotFoundException {
    List<Version> all = versions(key, kind);
    if (all.isEmpty()) {
      throw new WrappedKeyNotFoundException(key);
    }
    return all.get(all.size() - 1);
  }

  /** Returns the oldest first. */
  private List<Version> versions(String key, String kind) throws IOException {
    return files.list(folderOf(key)).stream()
        .map(COMMIT::matcher)
        .filter(name -> name.matches() && name.group(1).equals(kind))
        .map(
            name ->
                new Version(
                    key,
                    Long.parseLong(name.group(2)),
                    Long.parseLong(name.group(3)),
                    name.group(4)))
        .sorted(Comparator.comparingLong(Version::number).thenComparing(Version::file))
        .toList();
  }

  private static String commitOf(String kind, Version version) {
    return folderOf(version.key())
        + "/"
        + kind
        + "_"
        + version.number()
        + "_"
        + version.bytes()
        + "_"
        + version.file();
  }

  /** A percent sign would mean something in some file systems' paths. */
  private static String folderOf(String key) {
    if (!Utils.isValidKey(key)) {
      throw new IllegalArgumentException(
          "\"%s\" cannot be a blob's key. Use letters, digits, spaces, dots, dashes and underscores."
              .formatted(key));
    }
    return ROOT + "/" + URLEncoder.encode(key, UTF_8).replace("+", "%20").replace('%', '=');
  }

  /** Closing it without a {@link #commit} leaves the blob as it was. Not thread safe. */
  public final class Upload implements Closeable {
    private final String key;
    private final String kind;
    private final @Nullable SettableBlobMeta meta;
    private final String file = UUID.randomUUID().toString();
    private final OutputStream out;
    private long bytes;
    private boolean isCommitted;

    private Upload(String key, String kind, @Nullable SettableBlobMeta meta) throws IOException {
      this.key = key;
      this.kind = kind;
      this.meta = meta;
      out = new BufferedOutputStream(files.create(folderOf(key) + "/" + file));
    }

    public void write(byte[] chunk) throws IOException {
      out.write(chunk);
      bytes += chunk.length;
    }

    /** As on Storm the version follows the clock, but it rises even if the clock does not. */
    public void commit() throws IOException {
      out.close();
      if (meta != null) {
        setMeta(key, meta);
      }
      List<Version> earlier = versions(key, kind);
      if (kind.equals(DATA) && meta == null && earlier.isEmpty()) {
        throw new IOException(
            "The blob \"%s\" was deleted during its update. Create it again.".formatted(key));
      }
      long next = earlier.stream().mapToLong(Version::number).max().orElse(0) + 1;
      // From here on the file stays, even if the answer of the file system is lost.
      isCommitted = true;
      files
          .create(
              commitOf(
                  kind, new Version(key, Math.max(next, System.currentTimeMillis()), bytes, file)))
          .close();
      for (Version old : earlier.subList(0, Math.max(0, earlier.size() + 1 - VERSIONS_KEPT))) {
        files.delete(commitOf(kind, old));
        files.delete(folderOf(key) + "/" + old.file());
      }
    }

    @Override
    public void close() throws IOException {
      if (!isCommitted) {
        try {
          out.close();
        } finally {
          files.delete(folderOf(key) + "/" + file);
        }
      }
    }
  }
}
