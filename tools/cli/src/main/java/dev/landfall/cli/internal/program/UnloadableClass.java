package dev.landfall.cli.internal.program;

import dev.landfall.cli.internal.boot.Boot;
import dev.landfall.cli.internal.oldjars.ClassFiles;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Explains a class that is there, but that Java refuses: it is damaged, or too new. */
public final class UnloadableClass {
  private static final Pattern TOO_NEW =
      Pattern.compile("(\\S+) has been compiled by a more recent .*?file version (\\d+)");
  private static final Pattern LOCATION = Pattern.compile("Location:\\s+([^.\\s]+)");
  private static final int MOST_NAMED = 5;

  private UnloadableClass() {}

  /** Whether Java has thrown that for the bytes of a class, and not for their version. */
  public static boolean isDamage(Throwable thrown) {
    return (thrown instanceof ClassFormatError || thrown instanceof VerifyError)
        && !(thrown instanceof UnsupportedClassVersionError);
  }

  /** Returns the message for the user, or empty for any other failure. */
  public static Optional<String> explain(Throwable thrown) {
    String message = String.valueOf(thrown.getMessage());
    if (thrown instanceof UnsupportedClassVersionError) {
      Matcher tooNew = TOO_NEW.matcher(message);
      return Optional.of(
          tooNew.find()
              ? "%s was compiled for a newer Java than %d. Point JAVA_HOME at Java %d or later."
                  .formatted(
                      tooNew.group(1).replace('/', '.'),
                      Runtime.version().feature(),
                      ClassFiles.releaseOf(Integer.parseInt(tooNew.group(2))))
              : message + ". Build it for this Java, or point JAVA_HOME at the one that built it.");
    }
    if (!isDamage(thrown)) {
      return Optional.empty();
    }
    String reason = message.lines().findFirst().orElse("");
    Matcher location = LOCATION.matcher(message);
    List<String> names =
        location.find() ? List.of(location.group(1).replace('/', '.')) : suspects(message);
    return Optional.of(
        "%s is damaged (%s). Build the jar again."
            .formatted(
                names.isEmpty() ? "A class" : "The class " + String.join(" or ", names), reason));
  }

  /** Java does not say which class is cut short, so the user's jars are searched. */
  private static List<String> suspects(String message) {
    List<String> damaged =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .map(Path::of)
            .filter(entry -> !entry.startsWith(Boot.home().resolve("lib")))
            .flatMap(jar -> ClassFiles.damagedIn(jar).stream())
            .distinct()
            .toList();
    List<String> words = List.of(message.replace('/', '.').split("\\s+", -1));
    List<String> named = damaged.stream().filter(words::contains).toList();
    return (named.isEmpty() ? damaged : named).stream().limit(MOST_NAMED).toList();
  }
}
