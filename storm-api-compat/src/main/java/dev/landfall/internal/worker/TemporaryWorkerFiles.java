package dev.landfall.internal.worker;

import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import org.apache.storm.utils.ConfigUtils;
import org.apache.storm.utils.Utils;

/** A worker's temporary folder: the code directory with the jar's resources, and one for pids. */
public final class TemporaryWorkerFiles implements WorkerFiles {
  private static final String RESOURCES = ConfigUtils.RESOURCES_SUBDIR;

  private final Path root;

  /** Without a jar, as in a test, the resources are the class path's. Earlier ones win. */
  public TemporaryWorkerFiles() throws IOException {
    root = Files.createTempDirectory("landfall-worker-");
    try {
      fill();
    } catch (IOException | RuntimeException e) {
      Folders.remove(root);
      throw e;
    }
  }

  private void fill() throws IOException {
    Files.createDirectory(Path.of(codeDir()));
    Files.createDirectory(Path.of(pidDir()));
    Set<Path> sources = new LinkedHashSet<>();
    Optional.ofNullable(System.getProperty("storm.jar")).map(Path::of).ifPresent(sources::add);
    ClassLoader loader = TemporaryWorkerFiles.class.getClassLoader();
    // A jar need not have entries for its folders, and then the loader does not find them.
    for (Path jar : ClassPaths.of(loader)) {
      if (Files.isRegularFile(jar) && Resources.areIn(jar)) {
        sources.add(jar);
      }
    }
    for (URL url : Collections.list(loader.getResources(RESOURCES))) {
      if (url.openConnection() instanceof JarURLConnection jar) {
        sources.add(ClassPaths.fileOf(jar.getJarFileURL()));
      } else if (url.getProtocol().equals("file")) {
        sources.add(ClassPaths.fileOf(url).getParent());
      }
    }
    Resources.copy(sources, Path.of(codeDir()));
  }

  @Override
  public String codeDir() {
    return root.resolve(RESOURCES).toString();
  }

  @Override
  public String pidDir() {
    return root.resolve("pids").toString();
  }

  @Override
  public Subprocesses findSubprocesses() {
    return Subprocesses.of(Path.of(pidDir()), Path.of(codeDir()));
  }

  @Override
  public void delete() throws IOException {
    Utils.forceDelete(root.toString());
  }
}
