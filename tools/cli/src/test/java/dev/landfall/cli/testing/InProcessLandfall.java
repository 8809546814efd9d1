package dev.landfall.cli.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.landfall.cli.internal.Landfall;
import dev.landfall.cli.internal.oldjars.StagedJars;
import dev.landfall.cli.internal.process.CommandEnvironment;
import dev.landfall.cli.internal.process.ScratchFolder;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.storm.utils.Utils;

/**
 * Runs the landfall command in this JVM. An instance stands for one class path: its commands share
 * the user's classes, and each list of jars is rewritten once. Commands use static state, so only
 * one may run at a time.
 *
 * <p>The only engine is the {@link IdleEngine}. Tests of what needs a real engine, a signal or
 * {@code System.exit} start the launcher, in the module {@code dist}.
 */
public final class InProcessLandfall {
  private static final long MAIN_END_MILLIS = 250;

  private final Path folder;

  private final ProgramLoader loader = new ProgramLoader();
  private final List<Path> classPath = new ArrayList<>(IdleInstallation.CORE_JARS);
  private final Map<List<Path>, StagedJars> staged = new HashMap<>();

  /** {@code folder} is the user's home, where {@code .storm/storm.yaml} may lie. */
  public InProcessLandfall(Path folder) {
    this.folder = folder;
  }

  /** Runs a command line whose names of jars and other files are relative to {@code folder}. */
  public static CommandResult runLine(Path folder, String line) throws Exception {
    return new InProcessLandfall(folder)
        .run(
            Stream.of(line.split(" ", -1))
                .map(
                    word -> word.matches(".*\\.(jar|yaml|recording)") ? folder.resolve(word) : word)
                .toArray());
  }

  public CommandResult run(Object... arguments) throws Exception {
    String[] words = Stream.of(arguments).map(String::valueOf).toArray(String[]::new);
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    PrintStream ownOut = System.out;
    PrintStream ownErr = System.err;
    System.setOut(new PrintStream(out, true, UTF_8));
    System.setErr(new PrintStream(err, true, UTF_8));
    try {
      return asCommand(
          () -> {
            int status = Landfall.run(words, new Environment());
            var result = new CommandResult(status, out.toString(UTF_8), err.toString(UTF_8));
            endUsersMain();
            return result;
          });
    } finally {
      System.setOut(ownOut);
      System.setErr(ownErr);
    }
  }

  /** Runs {@code check --format json}. */
  public CheckOutput check(Object... arguments) throws Exception {
    return CheckOutput.of(
        run(Stream.concat(Stream.of("check", "--format", "json"), Stream.of(arguments)).toArray()));
  }

  /** Rewrites the jars as a command does, and adds them to the class path. */
  public StagedJars stage(Path... jars) throws Exception {
    return asCommand(
        () -> {
          var environment = new Environment();
          StagedJars result = environment.stage(List.of(jars));
          result.classPath().forEach(environment::addJar);
          return result;
        });
  }

  /** Returns a class as the user's program would see it. */
  public Class<?> loadClass(String name) throws ClassNotFoundException {
    return loader.loadClass(name);
  }

  /** Does the work with the properties and the loaders that the launcher's JVM has. */
  private <T> T asCommand(Callable<T> work) throws Exception {
    Properties ownProperties = (Properties) System.getProperties().clone();
    ClassLoader ownLoader = Thread.currentThread().getContextClassLoader();
    System.setProperty("landfall.home", IdleInstallation.HOME.toString());
    System.setProperty("landfall.conf.dir", folder.resolve(".storm").toString());
    publishClassPath();
    Thread.currentThread().setContextClassLoader(loader);
    Utils.setClassLoaderForJavaDeSerialize(loader);
    try {
      return work.call();
    } finally {
      Utils.resetClassLoaderForJavaDeSerialize();
      Thread.currentThread().setContextClassLoader(ownLoader);
      System.setProperties(ownProperties);
      ScratchFolder.remove();
    }
  }

  private void publishClassPath() {
    System.setProperty(
        "java.class.path",
        classPath.stream().map(Path::toString).collect(joining(File.pathSeparator)));
  }

  /**
   * Interrupts a main that sleeps or waits, which would otherwise wake up during a later command.
   * The wait has a limit, since Storm's FeederSpout ignores an interrupt.
   */
  private void endUsersMain() throws InterruptedException {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().equals("main")
          && loader.equals(thread.getContextClassLoader())
          && !thread.equals(Thread.currentThread())) {
        thread.interrupt();
        thread.join(MAIN_END_MILLIS);
      }
    }
  }

  private final class Environment extends CommandEnvironment {
    @Override
    public ClassLoader programLoader() {
      return loader;
    }

    @Override
    public StagedJars stage(List<Path> jars) throws IOException {
      if (!staged.containsKey(jars)) {
        staged.put(jars, new StagedJars(jars, Files.createTempDirectory(folder, "staged"), loader));
      }
      return staged.get(jars);
    }

    @Override
    public void addJar(Path jar) {
      if (!classPath.contains(jar)) {
        classPath.add(jar);
        loader.add(jar);
        publishClassPath();
      }
    }

    @Override
    public void addFolder(Path added) {
      if (Files.isDirectory(added)) {
        addJar(added);
      }
    }

    /** No command ends this JVM, so a hook would have nothing to do. */
    @Override
    public void addShutdownHook(Thread hook) {}
  }
}
