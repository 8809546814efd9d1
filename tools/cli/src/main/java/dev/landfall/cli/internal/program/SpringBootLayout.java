package dev.landfall.cli.internal.program;

import dev.landfall.cli.internal.process.CommandEnvironment;
import dev.landfall.cli.internal.process.CommandException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipFile;

/**
 * Refuses a jar that keeps its classes in a folder, as Spring Boot's do. Only Spring's launcher
 * finds them there, and tasks load their classes without it, on Storm too.
 */
final class SpringBootLayout {
  private static final List<String> FOLDERS = List.of("BOOT-INF/classes/", "WEB-INF/classes/");
  private static final String SPRING_LAUNCHERS = "org.springframework.boot.loader.";

  private SpringBootLayout() {}

  /**
   * Refuses such a jar, unless the main class lies in the usual place and is not Spring's launcher.
   */
  static void refuse(List<Path> jars, String mainClass) throws IOException {
    String entry = mainClass.replace('.', '/') + ".class";
    if (CommandEnvironment.current().programLoader().getResource(entry) != null
        && !mainClass.startsWith(SPRING_LAUNCHERS)
        && FOLDERS.stream().noneMatch(entry::startsWith)) {
      return;
    }
    for (Path jar : jars) {
      try (var zip = new ZipFile(jar.toFile())) {
        for (String folder : FOLDERS) {
          if (zip.stream().anyMatch(each -> each.getName().startsWith(folder))) {
            throw CommandException.usage(
                "%s has Spring Boot's layout: its classes are under %s, where neither Storm nor Landfall finds them. Build a flat jar, with the Maven Shade or Gradle Shadow plugin in place of Spring Boot's repackaging."
                    .formatted(jar.getFileName(), folder),
                new NoClassDefFoundError(mainClass));
          }
        }
      }
    }
  }
}
