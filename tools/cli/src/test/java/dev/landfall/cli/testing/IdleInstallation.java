package dev.landfall.cli.testing;

import dev.landfall.internal.launch.Engine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** An installation in the build folder, with the core's jars and the {@link IdleEngine}. */
final class IdleInstallation {
  static final Path HOME;
  static final List<Path> CORE_JARS;

  static {
    try {
      HOME = Files.createTempDirectory(TestFiles.sourceOf(TestFiles.class).getParent(), "home");
      Path core = Files.createDirectories(HOME.resolve("lib/core"));
      List<Path> links = new ArrayList<>();
      for (Path library : ProgramLoader.CORE) {
        links.add(Files.createSymbolicLink(core.resolve(Integer.toString(links.size())), library));
      }
      CORE_JARS = List.copyOf(links);
      Files.createDirectory(HOME.resolve("lib/rpc"));
      UserJar.EMPTY
          .with("META-INF/services/" + Engine.class.getName(), IdleEngine.class.getName())
          .write(Files.createDirectory(HOME.resolve("lib/flink")).resolve("idle.jar"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private IdleInstallation() {}
}
