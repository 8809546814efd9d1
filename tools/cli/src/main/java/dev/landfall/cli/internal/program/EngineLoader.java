package dev.landfall.cli.internal.program;

import static java.util.Objects.requireNonNull;

import dev.landfall.cli.internal.boot.Boot;
import dev.landfall.cli.internal.boot.LibraryLoader;
import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.process.ScratchFolder;
import dev.landfall.cli.internal.process.TempFolder;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.launch.Job;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.state.SavepointFiles;
import dev.landfall.internal.workarounds.ContextLoader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;

/** Loads an engine from its folder in {@code lib}, with a class loader of its own. */
public final class EngineLoader {

  private static final Map<String, String> FOLDERS =
      new TreeMap<>(Map.of("flink", "flink", "beam", "beam", "beam-direct", "beam"));

  private EngineLoader() {}

  /** Returns {@code name}, or refuses it if no engine has it. */
  public static String require(String name) {
    if (!FOLDERS.containsKey(name)) {
      throw CommandException.usage(
          "There is no engine \"" + name + "\". Choose among " + FOLDERS.keySet() + ".");
    }
    return name;
  }

  /**
   * Returns the engine of that name. It starts each job with its own loader as the thread's context
   * class loader.
   */
  public static Engine load(String name) throws IOException {
    ClassLoader loader = loaderOf(requireNonNull(FOLDERS.get(require(name))));
    Engine engine =
        ServiceLoader.load(Engine.class, loader).stream()
            .map(ServiceLoader.Provider::get)
            .filter(each -> each.name().equals(name))
            .findFirst()
            .orElseThrow();
    return new Engine() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public Job start(Plan plan) throws Exception {
        try (ContextLoader unused = new ContextLoader(loader)) {
          return engine.start(plan);
        }
      }
    };
  }

  /** Savepoints are Flink's, whichever engine runs the topology. */
  public static SavepointFiles loadSavepointFiles() throws IOException {
    return ServiceLoader.load(SavepointFiles.class, loaderOf("flink")).findFirst().orElseThrow();
  }

  private static ClassLoader loaderOf(String folder) throws IOException {
    List<Path> jars = new ArrayList<>(Boot.jars(folder));
    jars.addAll(Boot.jars("rpc"));
    TempFolder.requireRoom(TempFolder.MEGABYTE);
    System.setProperty("landfall.scratch", ScratchFolder.folder().toString());
    ScratchFolder.holdSnappyLibrary();
    return LibraryLoader.of(folder, jars);
  }
}
