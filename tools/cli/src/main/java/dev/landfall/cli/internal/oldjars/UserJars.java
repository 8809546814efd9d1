package dev.landfall.cli.internal.oldjars;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringTokenizer;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;

/** The user's jars, in class path order, with those that their manifests name. Only read. */
final class UserJars implements Closeable {
  private final Map<Path, JarFile> opened = new LinkedHashMap<>();

  UserJars(List<Path> paths) throws IOException {
    try {
      for (Path path : paths) {
        add(path.toAbsolutePath().normalize());
      }
    } catch (IOException | UncheckedIOException e) {
      close();
      throw e;
    }
  }

  /** In order. */
  Map<Path, JarFile> files() {
    return opened;
  }

  boolean has(String entry) {
    return opened.values().stream().anyMatch(jar -> jar.getEntry(entry) != null);
  }

  /** Returns the first entry of that name. */
  Optional<byte[]> read(String entry) {
    return opened.values().stream()
        .filter(jar -> jar.getEntry(entry) != null)
        .findFirst()
        .map(jar -> read(jar, jar.getEntry(entry)));
  }

  static byte[] read(JarFile jar, ZipEntry entry) {
    var bytes = new ByteArrayOutputStream();
    unpack(jar, entry, bytes);
    return bytes.toByteArray();
  }

  /** Refuses a damaged entry. Java's own loaders do not compare the checksum. */
  static void unpack(JarFile jar, ZipEntry entry, OutputStream out) {
    try (var in = new CheckedInputStream(jar.getInputStream(entry), new CRC32())) {
      in.transferTo(out);
      if (in.getChecksum().getValue() != entry.getCrc()) {
        throw new ZipException("its checksum is wrong");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(
          new DamagedEntry(jar.getName(), entry.getName(), String.valueOf(e.getMessage())));
    }
  }

  /** Returns the jars and folders that exist of those that the manifest of {@code jar} names. */
  static List<Path> manifestClassPath(JarFile jar) throws IOException {
    Manifest manifest = jar.getManifest();
    String names =
        manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
    List<Path> found = new ArrayList<>();
    for (StringTokenizer each = new StringTokenizer(requireNonNullElse(names, ""));
        each.hasMoreTokens(); ) {
      URL url = new URL(Path.of(jar.getName()).toUri().toURL(), each.nextToken());
      Path path = Path.of(URLDecoder.decode(url.getPath().replace("+", "%2B"), UTF_8));
      if (url.getProtocol().equals("file") && Files.exists(path)) {
        found.add(path.normalize());
      }
    }
    return found;
  }

  @Override
  public void close() throws IOException {
    for (JarFile jar : opened.values()) {
      jar.close();
    }
  }

  private void add(Path path) throws IOException {
    if (opened.containsKey(path) || Files.isDirectory(path)) {
      return;
    }
    JarFile jar;
    try {
      jar = new JarFile(path.toFile(), false);
    } catch (IOException e) {
      throw unreadable(path, e);
    }
    opened.put(path, jar);
    ZipEntry manifest = jar.getEntry(JarFile.MANIFEST_NAME);
    if (manifest != null) {
      unpack(jar, manifest, OutputStream.nullOutputStream());
    }
    for (Path named : manifestClassPath(jar)) {
      add(named);
    }
  }

  private static IOException unreadable(Object jar, IOException cause) {
    return new IOException(
        jar + " is not a readable jar (" + cause.getMessage() + "). Build or copy it again.",
        cause);
  }
}
