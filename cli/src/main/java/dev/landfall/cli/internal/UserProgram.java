package dev.landfall.cli.internal;

import dev.landfall.cli.internal.boot.Boot;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The user's {@code main}. */
final class UserProgram {
  private final Method main;
  private final List<String> args;

  private UserProgram(Method main, List<String> args) {
    this.main = main;
    this.args = args;
  }

  static UserProgram load(String jar, List<String> extraJars, String mainClass, List<String> args) {
    System.setProperty("storm.jar", addToClassPath(jar).toString());
    extraJars.stream().filter(extra -> !extra.isEmpty()).forEach(UserProgram::addToClassPath);
    try {
      Method main =
          Class.forName(mainClass, false, ClassLoader.getSystemClassLoader())
              .getMethod("main", String[].class);
      if (!Modifier.isStatic(main.getModifiers())) {
        throw new NoSuchMethodException();
      }
      main.setAccessible(true);
      return new UserProgram(main, args);
    } catch (ClassNotFoundException e) {
      throw Refusal.usage(
          "There is no class "
              + mainClass
              + " in "
              + jar
              + ". Give its full name, with the package.");
    } catch (NoSuchMethodException e) {
      throw Refusal.usage(
          mainClass
              + " has no 'public static void main(String[])'. Name the class that submits the topology.");
    } catch (UnsupportedClassVersionError e) {
      throw Refusal.usage(
          mainClass
              + " was compiled for a newer Java than "
              + Runtime.version().feature()
              + ". Point JAVA_HOME at that Java.");
    } catch (LinkageError e) {
      throw Refusal.usage(
          mainClass + " cannot be loaded: " + e + ". Add the jar that has that class with --jars.");
    }
  }

  String name() {
    return main.getDeclaringClass().getName();
  }

  /** Runs it on a thread of its own, so that a task's failure can end a main that never returns. */
  CompletableFuture<Boolean> start() {
    CompletableFuture<Boolean> returned = new CompletableFuture<>();
    new Thread(
            () -> {
              try {
                main.invoke(null, (Object) args.toArray(String[]::new));
                returned.complete(true);
              } catch (Throwable e) {
                returned.completeExceptionally(
                    e instanceof InvocationTargetException ? e.getCause() : e);
              }
            },
            "main")
        .start();
    return returned;
  }

  private static Path addToClassPath(String jar) {
    Path path = Path.of(jar).toAbsolutePath();
    if (!Files.isRegularFile(path)) {
      throw Refusal.usage(
          "There is no jar at " + path + ". Check the path, and that the jar has been built.");
    }
    try {
      Boot.addToClassPath(path);
    } catch (IOException e) {
      throw Refusal.usage(
          path + " is not a readable jar (" + e.getMessage() + "). Build or copy it again.");
    }
    return path;
  }
}
