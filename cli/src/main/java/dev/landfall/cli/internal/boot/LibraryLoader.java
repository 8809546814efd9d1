package dev.landfall.cli.internal.boot;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Loads one folder of {@code lib}. Of the topology's class path it sees only Storm, Landfall's core
 * and logging, so the user's libraries and an engine's never meet, not even as service providers.
 */
public final class LibraryLoader extends URLClassLoader {
  private static final List<String> SHARED =
      List.of(
          "org.apache.storm.",
          "org.slf4j.",
          "org.apache.logging.",
          "org.apache.log4j.",
          LibraryLoader.class.getPackageName() + ".");

  static {
    registerAsParallelCapable();
  }

  private LibraryLoader(String name, URL[] jars) {
    super(name, jars, getPlatformClassLoader());
  }

  public static LibraryLoader of(String folder) throws IOException {
    List<URL> jars = new ArrayList<>();
    try (Stream<Path> files = Files.list(Boot.home().resolve("lib").resolve(folder))) {
      for (Path jar : files.sorted().toList()) {
        jars.add(jar.toUri().toURL());
      }
    }
    return new LibraryLoader(folder, jars.toArray(URL[]::new));
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    boolean isShared =
        SHARED.stream().anyMatch(name::startsWith)
            || (name.startsWith("dev.landfall.")
                && findResource(name.replace('.', '/') + ".class") == null);
    return isShared ? getSystemClassLoader().loadClass(name) : super.findClass(name);
  }
}
