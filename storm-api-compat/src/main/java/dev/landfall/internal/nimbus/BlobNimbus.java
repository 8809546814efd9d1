package dev.landfall.internal.nimbus;

import dev.landfall.internal.blobstore.BlobFiles;
import dev.landfall.internal.blobstore.BlobRepository;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.link.Closing;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.storm.generated.BeginDownloadResult;
import org.apache.storm.generated.ListBlobsResult;
import org.apache.storm.generated.ReadableBlobMeta;
import org.apache.storm.generated.SettableBlobMeta;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.WrappedKeyAlreadyExistsException;
import org.apache.storm.utils.WrappedKeyNotFoundException;

/**
 * Nimbus's blob calls. It stores a blob's ACL and replication factor, but the file system decides
 * both. Thread safe.
 */
public abstract class BlobNimbus extends RefusingNimbus {
  private static final int CHUNK_BYTES = 1 << 20;
  private static final String END_OF_LIST = "end";

  /** A transfer that has been silent for this long is given up, as on Storm. */
  private static final Duration EXPIRY = Duration.ofMinutes(10);

  private record Transfer(Closeable stream, AtomicLong usedAtMillis) {}

  private interface Work<T> {
    T run() throws IOException, TException;
  }

  private interface Action {
    void run() throws IOException, TException;
  }

  private final Map<String, Transfer> transfers = new ConcurrentHashMap<>();

  protected abstract BlobRepository blobs() throws IOException;

  /** If not, a submit needs none of the blobs that its topology maps. */
  protected boolean givesBlobsToWorkers() {
    return true;
  }

  @Override
  public String beginCreateBlob(String key, SettableBlobMeta meta) throws TException {
    if (isRemoteBlobExists(key)) {
      throw new WrappedKeyAlreadyExistsException(key);
    }
    return get(() -> begin(blobs().upload(key, meta)));
  }

  @Override
  public String beginUpdateBlob(String key) throws TException {
    require(key);
    return get(() -> begin(blobs().upload(key, null)));
  }

  @Override
  public void uploadBlobChunk(String session, ByteBuffer chunk) throws TException {
    run(
        () ->
            transfer(session, BlobRepository.Upload.class)
                .write(Utils.toByteArray(chunk.duplicate())));
  }

  @Override
  public void finishBlobUpload(String session) throws TException {
    try {
      run(() -> transfer(session, BlobRepository.Upload.class).commit());
    } finally {
      end(session);
    }
  }

  @Override
  public void cancelBlobUpload(String session) {
    end(session);
  }

  @Override
  public ReadableBlobMeta getBlobMeta(String key) throws TException {
    if (!givesBlobsToWorkers() && isAskedByStormSubmitter()) {
      return new ReadableBlobMeta(new SettableBlobMeta(List.of()), 0);
    }
    return get(() -> new ReadableBlobMeta(blobs().meta(key), blobs().latest(key).number()));
  }

  @Override
  public void setBlobMeta(String key, SettableBlobMeta meta) throws TException {
    require(key);
    run(() -> blobs().setMeta(key, meta));
  }

  @Override
  public BeginDownloadResult beginBlobDownload(String key) throws TException {
    return get(
        () -> {
          BlobRepository.Version latest = blobs().latest(key);
          BeginDownloadResult result =
              new BeginDownloadResult(latest.number(), begin(blobs().open(latest)));
          result.set_data_size(latest.bytes());
          return result;
        });
  }

  @Override
  public ByteBuffer downloadBlobChunk(String session) throws TException {
    byte[] chunk = get(() -> transfer(session, InputStream.class).readNBytes(CHUNK_BYTES));
    if (chunk.length == 0) {
      end(session);
    }
    return ByteBuffer.wrap(chunk);
  }

  @Override
  public void deleteBlob(String key) throws TException {
    require(key);
    run(() -> blobs().delete(key));
  }

  /** The first answer has all keys, and the second none. */
  @Override
  public ListBlobsResult listBlobs(String session) throws TException {
    return new ListBlobsResult(
        END_OF_LIST.equals(session) ? List.of() : get(() -> blobs().keys()), END_OF_LIST);
  }

  @Override
  public int getBlobReplication(String key) throws TException {
    require(key);
    return 1;
  }

  @Override
  public int updateBlobReplication(String key, int replication) throws TException {
    return getBlobReplication(key);
  }

  /** Storm's client calls it after each upload, to tell the other Nimbuses. */
  @Override
  public void createStateInZookeeper(String key) {}

  @Override
  public boolean isRemoteBlobExists(String key) throws TException {
    return get(() -> blobs().exists(key));
  }

  /** Gives up the transfers that are under way. */
  public final void endTransfers() {
    transfers.keySet().forEach(this::end);
  }

  private void require(String key) throws TException {
    if (!isRemoteBlobExists(key)) {
      throw new WrappedKeyNotFoundException(key);
    }
  }

  private String begin(Closeable stream) {
    transfers.forEach(
        (session, transfer) -> {
          if (Time.deltaMs(transfer.usedAtMillis().get()) > EXPIRY.toMillis()) {
            end(session);
          }
        });
    String session = UUID.randomUUID().toString();
    transfers.put(session, new Transfer(stream, new AtomicLong(Time.currentTimeMillis())));
    return session;
  }

  private <T> T transfer(String session, Class<T> kind) throws IOException {
    Transfer transfer = transfers.get(session);
    if (transfer == null || !kind.isInstance(transfer.stream())) {
      throw new IOException("The transfer has ended or expired");
    }
    transfer.usedAtMillis().set(Time.currentTimeMillis());
    return kind.cast(transfer.stream());
  }

  private void end(String session) {
    Optional.ofNullable(transfers.remove(session))
        .map(Transfer::stream)
        .ifPresent(Closing::quietly);
  }

  private static void run(Action action) throws TException {
    var unused =
        get(
            () -> {
              action.run();
              return true;
            });
  }

  private static <T> T get(Work<T> work) throws TException {
    try {
      return work.run();
    } catch (IOException e) {
      throw new Engine.Refusal(
          "The blob store cannot be read or written (%s). Check %s and its permissions, and try again."
              .formatted(e, BlobFiles.SETTING));
    }
  }

  private static boolean isAskedByStormSubmitter() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames.anyMatch(
                    frame -> frame.getMethodName().equals("validateTopologyBlobStoreMap")));
  }
}
