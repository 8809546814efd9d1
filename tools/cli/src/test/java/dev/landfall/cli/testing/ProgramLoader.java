package dev.landfall.cli.testing;

import dev.landfall.internal.plan.Plan;
import java.io.File;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.storm.LocalCluster;

/**
 * Takes the place of the launcher's system class loader. It shares Storm and Landfall's core with
 * the tests, and hides the rest of their class path, so that all else comes from the user's jars.
 */
final class ProgramLoader extends URLClassLoader {
  private static final Pattern CORE_LIBRARY =
      Pattern.compile(
          "(storm-client|storm-shaded-deps|kryo|minlog|objenesis|reflectasm|slf4j|log4j|metrics|bc[a-z]+|amqp|jakarta|javax)[-.].*");

  /** What an installation has in {@code lib/core}. */
  static final List<Path> CORE =
      Stream.concat(
              Stream.of(Plan.class, LocalCluster.class).map(TestFiles::sourceOf),
              Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                  .map(Path::of)
                  .filter(jar -> CORE_LIBRARY.matcher(jar.getFileName().toString()).matches()))
          .toList();

  private static final ClassLoader CORE_ONLY =
      new URLClassLoader(
          CORE.stream().map(ProgramLoader::urlOf).toArray(URL[]::new), getPlatformClassLoader()) {
        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
          if (findResource(name.replace('.', '/') + ".class") == null) {
            throw new ClassNotFoundException(name);
          }
          return Plan.class.getClassLoader().loadClass(name);
        }
      };

  ProgramLoader() {
    super(new URL[0], CORE_ONLY);
  }

  void add(Path entry) {
    addURL(urlOf(entry));
  }

  private static URL urlOf(Path path) {
    try {
      return path.toUri().toURL();
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }
}
