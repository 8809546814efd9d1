package dev.landfall.cli.internal.boot;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The entry point. It is also a Java agent, as only an agent may add to the system class path. */
public final class Boot {
  private static @Nullable Instrumentation instrumentation;

  private Boot() {}

  public static void premain(String options, Instrumentation given) {
    instrumentation = given;
  }

  public static void main(String[] args) throws Throwable {
    try {
      LibraryLoader.of("cli")
          .loadClass("dev.landfall.cli.internal.Landfall")
          .getMethod("main", String[].class)
          .invoke(null, (Object) args);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  /** The installation's folder, which the launcher names. */
  public static Path home() {
    return Path.of(System.getProperty("landfall.home"));
  }

  /**
   * Returns the jars of one folder of {@code lib}, or of the folder that an absolute path names.
   */
  public static List<Path> jars(String folder) throws IOException {
    try (Stream<Path> files = Files.list(home().resolve("lib").resolve(folder))) {
      return files.filter(file -> file.toString().endsWith(".jar")).sorted().toList();
    }
  }

  /** Adds a jar after Storm's own, where {@code storm} puts it. */
  public static void addToClassPath(Path jar) throws IOException {
    if (jar.equals(home().resolve("lib/cli/landfall-cli.jar"))) {
      return; // This is the warm-up, which runs without the agent.
    }
    append(jar, jar);
  }

  /**
   * Returns the folder of storm.yaml, if the launcher has left it to the command to put it on the
   * class path.
   */
  public static Optional<Path> confFolder() {
    return Optional.ofNullable(System.getProperty("landfall.conf.dir")).map(Path::of);
  }

  /**
   * Adds a folder to the end of the class path. An agent can add only jars, so this writes one in
   * {@code scratch} whose manifest names the folder.
   */
  public static void addFolderToClassPath(Path folder, Path scratch) throws IOException {
    if (!Files.isDirectory(folder)) {
      return;
    }
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest
        .getMainAttributes()
        .put(Attributes.Name.CLASS_PATH, folder.toRealPath().toUri().toString());
    Path jar = Files.createTempFile(scratch, "folder", ".jar");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    append(jar, folder);
  }

  private static void append(Path jar, Path entry) throws IOException {
    try (JarFile file = new JarFile(jar.toFile())) {
      requireNonNull(instrumentation, "Start Landfall with bin/landfall")
          .appendToSystemClassLoaderSearch(file);
    }
    System.setProperty(
        "java.class.path", System.getProperty("java.class.path") + File.pathSeparator + entry);
  }
}
