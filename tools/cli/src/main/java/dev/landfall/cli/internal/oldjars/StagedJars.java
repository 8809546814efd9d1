package dev.landfall.cli.internal.oldjars;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.oldstorm.OldNumbers;
import dev.landfall.internal.plan.Submission;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import org.apache.storm.Config;

/**
 * The user's jars, fit to run on this Storm. Those that need a change are copied, and the user's
 * files only read.
 */
public final class StagedJars {
  private final JarRewriter rewriter;
  private final Linker linker;
  private final List<Path> classPath = new ArrayList<>();

  /**
   * Call it before the jars are on the class path.
   *
   * @param folder takes the copies
   * @param programLoader the loader to which the caller will add the {@link #classPath}
   * @throws IOException with a message for the user, if a jar cannot be read
   */
  public StagedJars(List<Path> paths, Path folder, ClassLoader programLoader) throws IOException {
    try {
      // The jars stay open for codeOf, as those of the class path do.
      UserJars jars = new UserJars(paths);
      rewriter = new JarRewriter(jars, programLoader);
      linker = new Linker(rewriter.classes, programLoader);
      stage(jars, folder);
      if (rewriter.usesJsonSimple() && !jars.has(NameRewriter.JSON_SIMPLE + "JSONValue.class")) {
        // Old Storms supplied json-simple, and its successor parses numbers into other types.
        classPath.add(
            Path.of(
                URI.create(
                    org.json.simple.JSONValue.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toString())));
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** The jars to run, with the topology's first. */
  public List<Path> classPath() {
    return List.copyOf(classPath);
  }

  /**
   * Returns the defaults of the Storm that the program was built for, where they matter and differ.
   */
  public Map<String, Object> defaults() {
    return rewriter.isOld()
        ? Map.of(Config.TOPOLOGY_FALL_BACK_ON_JAVA_SERIALIZATION, true, OldNumbers.SETTING, true)
        : Map.of();
  }

  /**
   * Returns the code that the topology can reach. Call it once the jars are on the class path. All
   * results share caches, so only one thread at a time may use them.
   */
  public TopologyCode codeOf(Submission submission, String mainClass) {
    return new TopologyCode(
        submission, mainClass, linker, rewriter.missingApi, rewriter.mayRefuse());
  }

  private void stage(UserJars jars, Path folder) throws IOException {
    boolean anyChanges = !rewriter.changes.values().stream().allMatch(JarChanges::isEmpty);
    for (Map.Entry<Path, JarFile> jar : jars.files().entrySet()) {
      JarChanges changes = requireNonNull(rewriter.changes.get(jar.getKey()));
      List<Path> named = UserJars.manifestClassPath(jar.getValue());
      // A manifest must not lead back to an original. Its jars are on this class path anyway.
      if (!changes.isEmpty() || (anyChanges && !named.isEmpty())) {
        Path copy =
            Files.createDirectories(folder.resolve(Integer.toString(classPath.size())))
                .resolve(jar.getKey().getFileName());
        changes.applyTo(copy, named.stream().filter(Files::isDirectory).toList());
        classPath.add(copy);
      } else {
        classPath.add(jar.getKey());
      }
    }
  }
}
