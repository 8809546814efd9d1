package dev.landfall.internal.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Finds the files behind a class loader's URLs. */
public final class ClassPaths {
  private ClassPaths() {}

  /** Returns the jars and folders of a loader that names them, in order. */
  public static List<Path> of(ClassLoader loader) {
    return loader instanceof URLClassLoader named
        ? Stream.of(named.getURLs())
            .filter(url -> url.getProtocol().equals("file"))
            .map(ClassPaths::fileOf)
            .toList()
        : List.of();
  }

  /**
   * A {@code file} URL may be relative to the working directory, as Flink makes those of {@code
   * usrlib}, and need not be a valid URI. A plus in it is no space.
   */
  static Path fileOf(URL url) {
    return new File(URLDecoder.decode(url.getPath().replace("+", "%2B"), UTF_8))
        .toPath()
        .toAbsolutePath();
  }
}
