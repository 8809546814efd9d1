package dev.landfall.cli.internal.process;

import dev.landfall.cli.internal.boot.Boot;
import dev.landfall.cli.internal.oldjars.StagedJars;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A JVM that runs one command. As under Storm, the user's jars join the system class path. */
public final class OwnProcess extends CommandEnvironment {
  @Override
  public ClassLoader programLoader() {
    return ClassLoader.getSystemClassLoader();
  }

  @Override
  public StagedJars stage(List<Path> jars) throws IOException {
    return new StagedJars(jars, ScratchFolder.folder(), programLoader());
  }

  @Override
  public void addJar(Path jar) throws IOException {
    Boot.addToClassPath(jar);
  }

  @Override
  public void addFolder(Path folder) throws IOException {
    Boot.addFolderToClassPath(folder, ScratchFolder.folder());
  }

  @Override
  public void addShutdownHook(Thread hook) {
    Runtime.getRuntime().addShutdownHook(hook);
  }
}
