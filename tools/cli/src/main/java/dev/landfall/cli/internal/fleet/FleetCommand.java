package dev.landfall.cli.internal.fleet;

import static java.util.Objects.requireNonNull;

import dev.landfall.cli.internal.check.CheckVerdict;
import dev.landfall.cli.internal.check.VerdictOptions;
import dev.landfall.cli.internal.explain.PageFile;
import dev.landfall.cli.internal.process.CommandEnvironment;
import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.process.ScratchFolder;
import dev.landfall.cli.internal.program.ConfOptions;
import dev.landfall.cli.internal.program.TopologyOptions;
import dev.landfall.cli.internal.report.Format;
import dev.landfall.cli.internal.storm.StormNimbus;
import dev.landfall.internal.secrets.Redaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code landfall fleet}. */
@Command(
    name = "fleet",
    sortOptions = false,
    description =
        "Checks all topologies of a Storm cluster or of a list, and says in which order to move them.")
public final class FleetCommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "Has on each line what follows 'storm jar'.")
  @Nullable Path list;

  @Option(
      names = "--nimbus",
      paramLabel = "HOST:PORT",
      description = "Reads the topologies from this Storm cluster, and changes nothing there.")
  @Nullable String nimbus;

  @Option(
      names = "--jars-in",
      paramLabel = "DIR",
      description = "Has the jars that Nimbus does not hand out.")
  @Nullable Path jarFolder;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  Format format = Format.TEXT;

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Also writes the report as one page.")
  @Nullable Path html;

  @Mixin VerdictOptions verdicts = new VerdictOptions();

  @Mixin ConfOptions conf = new ConfOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    requireOneSource();
    CommandEnvironment.current().addShutdownHook(new Thread(FleetCommand::cleanUp));
    Optional<PageFile> page =
        Optional.ofNullable(html).map(file -> PageFile.check(file, new TopologyOptions()));
    conf.install();
    Redaction.hidePasswordsIn(Utils.readStormConfig());
    FleetReport report =
        new FleetReport(checkAll(new CheckProcess(conf.words(), verdicts.readAccepted())));
    CommandEnvironment.current()
        .reportOutput()
        .println(format == Format.JSON ? FleetReportJson.of(report) : FleetReportText.of(report));
    boolean isWritten = page.isEmpty() || page.get().save(FleetPage.of(report));
    return isWritten
            && report.entries().stream()
                .allMatch(
                    each ->
                        each.problem().isEmpty()
                            && verdicts.passes(CheckVerdict.of(each.findings())))
        ? 0
        : CommandException.FAILED;
  }

  private List<FleetEntry> checkAll(CheckProcess check) throws IOException, InterruptedException {
    if (nimbus == null) {
      return new FleetChecks(
              check,
              FleetList.read(requireNonNull(list)).stream()
                  .<FleetChecks.Source>map(each -> folder -> each)
                  .toList())
          .run();
    }
    try (StormNimbus storm = new StormNimbus("--nimbus", nimbus)) {
      return new FleetChecks(
              check, new NimbusInventory(storm, Optional.ofNullable(jarFolder)).sources())
          .run();
    }
  }

  private void requireOneSource() throws IOException {
    if ((list == null) == (nimbus == null)) {
      throw CommandException.usage(
          "fleet needs one source of topologies. Give it either a FILE or --nimbus HOST:PORT.");
    }
    if (jarFolder != null && (nimbus == null || !Files.isDirectory(jarFolder))) {
      throw CommandException.usage(
          "--jars-in is " + jarFolder + ". Give it a folder of jars, together with --nimbus.");
    }
    if (list != null
        && html != null
        && Files.exists(list)
        && Files.exists(html)
        && Files.isSameFile(list, html)) {
      throw CommandException.usage("--html would overwrite the list. Give it another file.");
    }
  }

  /** The scratch folder holds confs, with their passwords. */
  private static void cleanUp() {
    if (ScratchFolder.exists()) {
      ProcessHandle.current().descendants().forEach(ProcessHandle::destroy);
      ScratchFolder.remove();
    }
  }
}
