package dev.landfall.cli.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.ToolProvider;

/** The entries of a jar that a user might give to a command. Each change returns a copy. */
public record UserJar(Map<String, byte[]> entries) {
  public static final UserJar EMPTY = new UserJar(Map.of());

  /** Returns the classes of the package {@code dev.landfall.cli.programs}. */
  public static UserJar ofPrograms() throws IOException {
    String folder = "dev/landfall/cli/programs/";
    return ofFolder(TestFiles.resource(folder)).under(folder);
  }

  public static UserJar read(Path jar) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(jar)) {
      return ofFolder(zip.getPath("/"));
    }
  }

  /** Compiles the sources in a folder of resources against {@code libraries} and today's Storm. */
  public static UserJar compile(String resources, Path scratch, Path... libraries)
      throws IOException {
    return compileAgainst(
        Stream.concat(Stream.of(libraries), ProgramLoader.CORE.stream()), resources, scratch);
  }

  /** Compiles the sources in a folder of resources against an earlier release of Storm. */
  public static UserJar compileForStorm(String version, String resources, Path scratch)
      throws IOException {
    return compileAgainst(
        Stream.of(
            TestFiles.outsideJar("storm-core-" + version),
            TestFiles.sourceOf(org.json.simple.JSONValue.class)),
        resources,
        scratch);
  }

  public UserJar with(String entry, byte[] bytes) {
    return withAll(new UserJar(Map.of(entry, bytes)));
  }

  public UserJar with(String entry, String text) {
    return with(entry, text.getBytes(UTF_8));
  }

  /** The entries of {@code other} replace those of the same name. */
  public UserJar withAll(UserJar other) {
    Map<String, byte[]> copy = new TreeMap<>(entries);
    copy.putAll(other.entries);
    return new UserJar(copy);
  }

  public UserJar without(String prefix) {
    Map<String, byte[]> copy = new TreeMap<>(entries);
    copy.keySet().removeIf(entry -> entry.startsWith(prefix));
    return new UserJar(copy);
  }

  public UserJar under(String folder) {
    Map<String, byte[]> moved = new TreeMap<>();
    entries.forEach((entry, bytes) -> moved.put(folder + entry, bytes));
    return new UserJar(moved);
  }

  public byte[] classFile(String className) {
    return entries.get(entryOf(className)).clone();
  }

  public UserJar changing(String className, UnaryOperator<byte[]> change) {
    return with(entryOf(className), change.apply(classFile(className)));
  }

  /** Marks a class as compiled for that Java. */
  public UserJar withRelease(String className, int release) {
    return changing(
        className,
        bytes -> {
          bytes[7] = (byte) (release + 44);
          return bytes;
        });
  }

  /** The entries are not compressed, so that a test can find their bytes in the file. */
  public Path write(Path jar) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ZipOutputStream(bytes)) {
      out.setLevel(Deflater.NO_COMPRESSION);
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        out.putNextEntry(new ZipEntry(entry.getKey()));
        out.write(entry.getValue());
      }
    }
    return Files.write(jar, bytes.toByteArray());
  }

  private static String entryOf(String className) {
    return className.replace('.', '/') + ".class";
  }

  private static UserJar compileAgainst(Stream<Path> classPath, String resources, Path scratch)
      throws IOException {
    String classes = Files.createTempDirectory(scratch, "classes").toString();
    List<String> arguments =
        new ArrayList<>(
            List.of("-proc:none", "--release=17", "-sourcepath", classes, "-d", classes));
    arguments.add("-cp");
    arguments.add(classPath.map(Path::toString).collect(joining(File.pathSeparator)));
    try (Stream<Path> sources = Files.list(TestFiles.resource(resources))) {
      sources.forEach(source -> arguments.add(source.toString()));
    }
    var messages = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, messages, messages, arguments.toArray(String[]::new));
    assertThat(status).as(messages.toString(UTF_8)).isZero();
    return ofFolder(Path.of(classes));
  }

  private static UserJar ofFolder(Path root) throws IOException {
    Map<String, byte[]> entries = new TreeMap<>();
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        entries.put(root.relativize(file).toString(), Files.readAllBytes(file));
      }
    }
    return new UserJar(entries);
  }
}
