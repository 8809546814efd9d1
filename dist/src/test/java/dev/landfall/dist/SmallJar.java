package dev.landfall.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.ToolProvider;

/** The entries of the jar of {@code small/Small.java}. Each change returns a copy. */
record SmallJar(Map<String, byte[]> entries) {
  static final String MAIN = "com.example.Small";

  private static final String PACKAGE = "com/example/";

  /** Compiles the program into {@code classes}. */
  static SmallJar compile(Path classes) throws IOException {
    var messages = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                messages,
                messages,
                "-proc:none",
                "--release=17",
                "-d",
                classes.toString(),
                "-cp",
                Home.lib("core").stream().map(Path::toString).collect(joining(File.pathSeparator)),
                Home.CHECKOUT.resolve("tools/cli/src/test/resources/small/Small.java").toString());
    assertThat(status).as(messages.toString(UTF_8)).isZero();
    Map<String, byte[]> entries = new TreeMap<>();
    try (Stream<Path> files = Files.list(classes.resolve(PACKAGE))) {
      for (Path file : files.toList()) {
        entries.put(PACKAGE + file.getFileName(), Files.readAllBytes(file));
      }
    }
    return new SmallJar(entries);
  }

  SmallJar with(String entry, byte[] bytes) {
    Map<String, byte[]> copy = new TreeMap<>(entries);
    copy.put(entry, bytes);
    return new SmallJar(copy);
  }

  SmallJar changing(String simpleName, UnaryOperator<byte[]> change) {
    String entry = PACKAGE + simpleName + ".class";
    return with(entry, change.apply(entries.get(entry).clone()));
  }

  /** Marks a class as compiled for that Java. */
  SmallJar withRelease(String simpleName, int release) {
    return changing(
        simpleName,
        bytes -> {
          bytes[7] = (byte) (release + 44);
          return bytes;
        });
  }

  SmallJar under(String folder) {
    Map<String, byte[]> moved = new TreeMap<>();
    entries.forEach((entry, bytes) -> moved.put(folder + entry, bytes));
    return new SmallJar(moved);
  }

  /** The entries are not compressed, so that a test can find their bytes in the file. */
  Path write(Path jar) throws IOException {
    try (var out = new ZipOutputStream(Files.newOutputStream(jar))) {
      out.setLevel(Deflater.NO_COMPRESSION);
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        out.putNextEntry(new ZipEntry(entry.getKey()));
        out.write(entry.getValue());
      }
    }
    return jar;
  }
}
