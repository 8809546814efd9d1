package dev.landfall.cli.internal.program;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;

import dev.landfall.cli.internal.boot.Boot;
import dev.landfall.cli.internal.oldjars.ClassRelease;
import dev.landfall.cli.internal.oldjars.StagedJars;
import dev.landfall.cli.internal.oldjars.TopologyCode;
import dev.landfall.cli.internal.process.CommandEnvironment;
import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.process.TempFolder;
import dev.landfall.cli.internal.report.Printable;
import dev.landfall.cli.internal.settings.Effect;
import dev.landfall.cli.internal.settings.Setting;
import dev.landfall.cli.internal.settings.Settings;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.launch.Job;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.Submission;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;

/** The user's {@code main}. */
public final class UserProgram {
  /** Lets a topology start in spite of its link errors. */
  public static final String SKIP_CHECK = "landfall.skip.link.check";

  private final Method main;
  private final List<String> args;

  private final StagedJars jars;
  private final Set<String> setKeys;
  private final Map<String, Object> defaults;

  private UserProgram(Method main, List<String> args, StagedJars jars, Set<String> setKeys) {
    this.main = main;
    this.args = args;
    this.jars = jars;
    this.setKeys = setKeys;
    defaults = new HashMap<>(jars.defaults());
    defaults.keySet().removeAll(setKeys);
  }

  /** Puts the jars on the class path, rewritten if they are old. The first is the topology's. */
  static StagedJars stage(List<String> names) throws IOException {
    List<Path> paths = names.stream().map(name -> Path.of(name).toAbsolutePath()).toList();
    for (Path path : paths) {
      if (!Files.isRegularFile(path)) {
        throw CommandException.usage(
            "There is no jar at " + path + ". Check the path, and that the jar has been built.");
      }
    }
    CommandEnvironment environment = CommandEnvironment.current();
    StagedJars jars;
    try {
      jars = environment.stage(paths);
    } catch (IOException e) {
      if (TempFolder.explain(e).isPresent()) {
        throw e;
      }
      throw CommandException.usage(String.valueOf(e.getMessage()), e);
    }
    for (Path jar : jars.classPath()) {
      environment.addJar(jar);
    }
    // As with storm, a file beside storm.yaml does not hide one of the same name in a jar.
    Optional<Path> conf = Boot.confFolder();
    if (conf.isPresent()) {
      environment.addFolder(conf.get());
    }
    System.setProperty("storm.jar", jars.classPath().get(0).toString());
    return jars;
  }

  /**
   * Finds the main method in the staged jars.
   *
   * @param setKeys the keys that the user has set, for which no default of an earlier Storm applies
   */
  static UserProgram load(
      String jar, StagedJars jars, String mainClass, List<String> args, Set<String> setKeys)
      throws IOException {
    SpringBootLayout.refuse(jars.classPath(), mainClass);
    try {
      Method main =
          Class.forName(mainClass, false, CommandEnvironment.current().programLoader())
              .getMethod("main", String[].class);
      if (!Modifier.isStatic(main.getModifiers())) {
        throw new NoSuchMethodException();
      }
      main.setAccessible(true);
      return new UserProgram(main, args, jars, setKeys);
    } catch (ClassNotFoundException e) {
      throw CommandException.usage(
          "There is no class "
              + mainClass
              + " in "
              + jar
              + ". Give its full name, with the package.");
    } catch (NoSuchMethodException e) {
      throw CommandException.usage(
          mainClass
              + " has no 'public static void main(String[])'. Name the class that submits the topology.");
    } catch (UnsupportedClassVersionError e) {
      throw CommandException.usage(UnloadableClass.explain(e).orElseThrow());
    } catch (LinkageError e) {
      throw CommandException.usage(
          FailureMessages.explainClass(e, mainClass)
              .orElse(mainClass + " cannot be loaded: " + e + ". Build the jar again."),
          e);
    }
  }

  /**
   * Returns the defaults of the Storm that the program was built for, where they differ from
   * today's.
   */
  public Map<String, Object> defaults() {
    return defaults;
  }

  /**
   * Returns a local engine that refuses a topology with link errors, and warns of settings without
   * effect.
   */
  public Engine guarding(Engine engine) {
    return new Engine() {
      @Override
      public String name() {
        return engine.name();
      }

      @Override
      public Job start(Plan plan) throws Exception {
        checkLinks(plan.submission());
        Job job = engine.start(plan);
        warnOf(Settings.inLocalRun(plan.submission(), setKeys));
        return job;
      }
    };
  }

  /** Refuses a topology that can reach a damaged class, or what this Storm does not have. */
  public synchronized void checkLinks(Submission submission) {
    if (!Boolean.TRUE.equals(submission.conf().get(SKIP_CHECK))) {
      codeOf(submission)
          .firstRefusal()
          .ifPresent(
              missing -> {
                throw new Engine.Refusal(
                    missing
                        + " If the topology never comes to that code, add -c "
                        + SKIP_CHECK
                        + "=true.");
              });
    }
  }

  /** See {@link TopologyCode#newestClass}. */
  public synchronized Optional<ClassRelease> newestClassOf(Submission submission) {
    return codeOf(submission).newestClass();
  }

  public TopologyCode codeOf(Submission submission) {
    return jars.codeOf(submission, name());
  }

  /** Returns the Storm settings that the topology uses. */
  public List<Setting> settingsOf(Submission submission) {
    return Settings.inUse(submission, setKeys);
  }

  /** Names on standard error the settings that have no effect on a cluster. */
  public void warnOfSettings(Submission submission) {
    warnOf(settingsOf(submission));
  }

  private static void warnOf(List<Setting> settings) {
    settings.stream()
        .filter(setting -> setting.effect() == Effect.NONE)
        .collect(
            groupingBy(
                Setting::reason,
                LinkedHashMap::new,
                mapping(Setting::key, toCollection(TreeSet::new))))
        .forEach(
            (reason, keys) ->
                System.err.println(
                    "landfall: Without effect: "
                        + Printable.of(String.join(", ", keys))
                        + ". "
                        + reason));
  }

  public StagedJars jars() {
    return jars;
  }

  /** The staged jars, with the topology's first. */
  public List<Path> classPath() {
    return jars.classPath();
  }

  /** Whether storm.yaml or an option has that setting. */
  public boolean sets(String key) {
    return setKeys.contains(key);
  }

  public String name() {
    return main.getDeclaringClass().getName();
  }

  /** The message for a main that has returned, and gave no topology to {@code receivers}. */
  public String submittedNothing(String receivers) {
    return "%s returned without submitting a topology. Check its arguments: it must submit one to %s."
        .formatted(name(), receivers);
  }

  /** Runs main on a thread of its own, so that the command can end although main never returns. */
  public CompletableFuture<Boolean> start() {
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
}
