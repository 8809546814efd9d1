package dev.landfall.cli.internal.boot;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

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
    return of(folder, Boot.jars(folder));
  }

  public static LibraryLoader of(String name, List<Path> jars) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path jar : jars) {
      urls.add(jar.toUri().toURL());
    }
    return new LibraryLoader(name, urls.toArray(URL[]::new));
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
