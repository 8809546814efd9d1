package dev.landfall.cli.internal.cluster;

import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.report.Printable;
import dev.landfall.internal.remote.RemoteCluster;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.storm.blobstore.BlobStoreAclHandler;
import org.apache.storm.generated.KeyAlreadyExistsException;
import org.apache.storm.generated.KeyNotFoundException;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.ReadableBlobMeta;
import org.apache.storm.generated.SettableBlobMeta;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code landfall blobstore}, with Storm's subcommands and options. */
@Command(name = "blobstore", description = "Reads and changes the cluster's blobs.")
final class BlobstoreCommand extends ClusterCommand {
  private static final String ACTIONS = "cat, create, update, delete, list, set-acl or replication";
  private static final int CHUNK_BYTES = 1 << 20;

  @Parameters(index = "0", paramLabel = "ACTION", description = ACTIONS + ".")
  String action = "";

  @Parameters(
      index = "1..*",
      paramLabel = "KEY",
      description = "The blob's key. list and delete take any number.")
  List<String> keys = new ArrayList<>();

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "Takes the place of standard input or output.")
  @Nullable File file;

  @Option(
      names = {"-a", "--acl", "-s", "--set"},
      paramLabel = "ACL",
      split = ",",
      description = "Is stored with the blob, but not enforced.")
  List<String> acl = new ArrayList<>();

  @Option(
      names = {"-r", "--replication-factor", "--repl-fctr"},
      paramLabel = "N",
      description = "Is stored with the blob. The file system replicates.")
  int replication = -1;

  @Option(
      names = {"--read", "--update"},
      description = "For replication, which prints 1 either way.")
  boolean hasModeOfReplication;

  @Override
  void run(RemoteCluster.Client nimbus) throws TException {
    for (String key : keys) {
      if (!Utils.isValidKey(key)) {
        throw CommandException.usage(
            Printable.of(
                "\"%s\" cannot be a blob's key. Use letters, digits, spaces, dots, dashes and underscores."
                    .formatted(key)));
      }
    }
    try {
      switch (action) {
        case "cat" -> download(nimbus);
        case "create", "update" -> upload(nimbus);
        case "delete" -> delete(nimbus);
        case "list" -> list(nimbus);
        case "set-acl" ->
            nimbus.setBlobMeta(
                key(), acl.isEmpty() ? nimbus.getBlobMeta(key()).get_settable() : meta());
        case "replication" -> System.out.println(nimbus.getBlobReplication(key()));
        default ->
            throw CommandException.usage(
                "There is no action \"%s\". Choose %s.".formatted(action, ACTIONS));
      }
    } catch (KeyNotFoundException e) {
      throw CommandException.failure(
          "There is no blob \"%s\". 'landfall blobstore list' shows those that there are."
              .formatted(e.get_msg()));
    } catch (KeyAlreadyExistsException e) {
      throw CommandException.failure(
          "The blob \"%s\" exists already. Use 'landfall blobstore update'."
              .formatted(e.get_msg()));
    } catch (org.apache.storm.generated.IllegalStateException inUse) {
      throw CommandException.failure(inUse.get_msg());
    } catch (IOException e) {
      throw CommandException.failure(
          "The file cannot be used: %s. Give -f another.".formatted(e.getMessage()));
    } finally {
      nimbus.close();
    }
  }

  private void download(Nimbus.Iface nimbus) throws TException, IOException {
    String session = nimbus.beginBlobDownload(key()).get_session();
    try (OutputStream out =
        file == null ? new FileOutputStream(FileDescriptor.out) : new FileOutputStream(file)) {
      for (ByteBuffer chunk = nimbus.downloadBlobChunk(session);
          chunk.hasRemaining();
          chunk = nimbus.downloadBlobChunk(session)) {
        out.write(Utils.toByteArray(chunk));
      }
    }
  }

  private void upload(Nimbus.Iface nimbus) throws TException, IOException {
    try (InputStream in = file == null ? System.in : new FileInputStream(file)) {
      String session =
          action.equals("create")
              ? nimbus.beginCreateBlob(key(), meta())
              : nimbus.beginUpdateBlob(key());
      for (byte[] chunk = in.readNBytes(CHUNK_BYTES);
          chunk.length > 0;
          chunk = in.readNBytes(CHUNK_BYTES)) {
        nimbus.uploadBlobChunk(session, ByteBuffer.wrap(chunk));
      }
      nimbus.finishBlobUpload(session);
    }
  }

  private void delete(Nimbus.Iface nimbus) throws TException {
    for (String key : keys.isEmpty() ? List.of(key()) : keys) {
      nimbus.deleteBlob(key);
    }
  }

  private void list(Nimbus.Iface nimbus) throws TException {
    for (String key : keys.isEmpty() ? nimbus.listBlobs("").get_keys() : keys) {
      ReadableBlobMeta meta = nimbus.getBlobMeta(key);
      System.out.println(
          Printable.of(
              key
                  + " "
                  + meta.get_version()
                  + " "
                  + meta.get_settable().get_acl().stream()
                      .map(BlobStoreAclHandler::accessControlToString)
                      .toList()));
    }
  }

  private SettableBlobMeta meta() {
    try {
      SettableBlobMeta meta =
          new SettableBlobMeta(acl.stream().map(BlobStoreAclHandler::parseAccessControl).toList());
      meta.set_replication_factor(replication);
      return meta;
    } catch (IllegalArgumentException e) {
      throw CommandException.usage(
          "%s is no ACL. Write it as in o::rwa or u:alice:r.".formatted(acl));
    }
  }

  private String key() {
    if (keys.size() != 1) {
      throw CommandException.usage(
          "'blobstore %s' needs one key, and has %d.".formatted(action, keys.size()));
    }
    return keys.get(0);
  }
}
