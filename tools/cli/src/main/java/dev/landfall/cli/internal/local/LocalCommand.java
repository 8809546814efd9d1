package dev.landfall.cli.internal.local;

import dev.landfall.cli.internal.explain.PageFile;
import dev.landfall.cli.internal.program.EngineLoader;
import dev.landfall.cli.internal.program.LocalOptions;
import dev.landfall.cli.internal.program.RestoreOptions;
import dev.landfall.cli.internal.program.UserProgram;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.state.Restore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code landfall local}. */
@Command(
    name = "local",
    sortOptions = false,
    description =
        "Runs a jar's main as 'storm local' does, with its topologies on an engine inside this process.")
public final class LocalCommand implements Callable<Integer> {
  private static final Duration TTL = Duration.ofSeconds(20);

  @Mixin LocalOptions options = new LocalOptions();

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "At the end, writes the page of explain, with the tuples that each task got.")
  @Nullable Path html;

  @Option(
      names = "--savepoint",
      paramLabel = "DIR",
      description = "At the end, saves the state of the stateful bolts in a new folder there.")
  @Nullable Path savepointDirectory;

  @Mixin RestoreOptions restoreOptions = new RestoreOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    PageFile page = html == null ? null : PageFile.check(html, options.topology());
    UserProgram program = options.install();
    Engine engine = EngineLoader.load(options.engine());
    Optional<Restore> restore = restoreOptions.restore();
    LocalSavepoints savepoints =
        restore.isPresent() || savepointDirectory != null
            ? new LocalSavepoints(restore, savepointDirectory)
            : null;
    return new LocalRun(program, engine, options.zooKeeperConf(), page, savepoints)
        .run(options.ttl(TTL));
  }
}
