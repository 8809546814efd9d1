package dev.landfall.internal.blobstore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.storm.Config;
import org.apache.storm.generated.KeyNotFoundException;
import org.apache.storm.generated.SettableBlobMeta;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BlobStoreTest {
  @TempDir Path folder;
  private BlobRepository store;

  @BeforeEach
  void open() {
    store = new BlobRepository(new BlobFiles.Local(folder.resolve("store")));
  }

  @Test
  void anUploadCountsOnlyOnceItIsWhole() throws Exception {
    put("größe 1.txt", "one".getBytes(UTF_8));
    long first = store.latest("größe 1.txt").number();
    try (var abandoned = store.upload("größe 1.txt", null);
        var other = store.upload("other", null)) {
      abandoned.write(new byte[100_000]);
      other.write(new byte[1]);
      assertThat(store.keys()).containsExactly("größe 1.txt");
    }
    assertThat(read("größe 1.txt")).isEqualTo("one");

    put("größe 1.txt", "two".getBytes(UTF_8));

    assertThat(read("größe 1.txt")).isEqualTo("two");
    assertThat(store.latest("größe 1.txt").number()).isGreaterThan(first);
    store.delete("größe 1.txt");
    assertThatExceptionOfType(KeyNotFoundException.class)
        .isThrownBy(() -> store.latest("größe 1.txt"));
  }

  @Test
  void oldVersionsDoNotPileUp() throws Exception {
    for (int i = 0; i < 10; i++) {
      put("key", new byte[i]);
    }

    assertThat(folder.resolve("store/blobs-1/key").toFile().list())
        .as("two of data and of meta, each with its marker")
        .hasSize(8);
  }

  /** These names are version 1 of the format. */
  @Test
  void aStoreOfVersion1Opens() throws Exception {
    Path key = Files.createDirectories(folder.resolve("store/blobs-1/a=20b"));
    Files.writeString(key.resolve("f1"), "stored");
    Files.createFile(key.resolve("data_1700000000000_6_f1"));
    Files.write(key.resolve("f2"), HexFormat.of().parseHex("0f00010c000000000800020000000300"));
    Files.createFile(key.resolve("meta_1700000000000_16_f2"));

    assertThat(store.keys()).containsExactly("a b");
    assertThat(read("a b")).isEqualTo("stored");
    assertThat(store.meta("a b").get_replication_factor()).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"..", "a/b", ""})
  void aKeyCannotLeaveTheStore(String key) {
    assertThatThrownBy(() -> store.exists(key)).hasMessageContaining("cannot be a blob's key");
  }

  @Test
  void aWorkersLinkFollowsAnUpdatedArchive() throws Exception {
    var blob = new MappedBlob("words.zip", "words", true, false);
    var localizer = new BlobLocalizer(List.of(blob), () -> store, folder.resolve("copies"));
    put("words.zip", zip("a/list", "one"));
    localizer.linkFrom(folder);
    assertThat(folder.resolve("words/a/list")).hasContent("one");
    assertThat(localizer.update(blob)).isFalse();

    put("words.zip", zip("../../../escaped", "bad"));
    assertThatThrownBy(() -> localizer.update(blob))
        .hasMessageContaining("leads out of its folder");
    assertThat(folder.resolve("words/a/list")).hasContent("one");
    put("words.zip", zip("a/list", "two"));

    assertThat(localizer.update(blob)).isTrue();
    assertThat(folder.resolve("words/a/list")).hasContent("two");
    assertThat(localizer.versions()).isEqualTo(Map.of("words", store.latest("words.zip").number()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"words.tar.gz", "words_tar_gz"})
  void aTarIsUnpacked(String key) throws Exception {
    Files.writeString(folder.resolve("list"), "one");
    Process tar = new ProcessBuilder("tar", "-czf", "-", "-C", folder.toString(), "list").start();
    put(key, tar.getInputStream().readAllBytes());

    new BlobLocalizer(
            List.of(new MappedBlob(key, "words", true, false)),
            () -> store,
            folder.resolve("copies"))
        .linkFrom(folder);

    assertThat(folder.resolve("words/list")).hasContent("one");
  }

  @ParameterizedTest
  @ValueSource(strings = {"../up", "resources", "second"})
  void aLocalNameMustBeFreeInTheWorkersDirectory(String name) {
    Map<String, Object> conf =
        Map.of(
            Config.TOPOLOGY_BLOBSTORE_MAP,
            Map.of("first", Map.of("localname", name), "second", Map.of()));

    assertThatThrownBy(() -> MappedBlob.allIn(conf))
        .hasMessageContaining("Give it a localname of its own");
  }

  private void put(String key, byte[] bytes) throws IOException {
    try (var upload = store.upload(key, new SettableBlobMeta(List.of()))) {
      upload.write(bytes);
      upload.commit();
    }
  }

  private String read(String key) throws Exception {
    try (InputStream in = store.open(store.latest(key))) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private static byte[] zip(String name, String content) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ZipOutputStream(bytes)) {
      out.putNextEntry(new ZipEntry(name));
      out.write(content.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  @Test
  void anUpdateDoesNotBringBackADeletedBlob() throws Exception {
    put("key", new byte[1]);
    try (var update = store.upload("key", null)) {
      store.delete("key");
      assertThatThrownBy(update::commit).hasMessageContaining("deleted during its update");
    }
    assertThat(store.keys()).isEmpty();
  }
}
