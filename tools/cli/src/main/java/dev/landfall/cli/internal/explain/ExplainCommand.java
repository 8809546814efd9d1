package dev.landfall.cli.internal.explain;

import dev.landfall.cli.internal.process.CommandEnvironment;
import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.program.CapturedMain;
import dev.landfall.cli.internal.program.EngineLoader;
import dev.landfall.cli.internal.program.LocalOptions;
import dev.landfall.cli.internal.report.Format;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code landfall explain}. */
@Command(
    name = "explain",
    sortOptions = false,
    description =
        "Shows a topology's tasks, workers and edges, and what each edge becomes on Flink and Beam. Runs the jar's main, but not its topologies.")
public final class ExplainCommand implements Callable<Integer> {
  @Option(
      names = "--key",
      paramLabel = "COMPONENT=VALUE",
      description = {
        "Says which task of that bolt gets the key. May be repeated.",
        "A value is a string unless it has a type, as in long:42. Commas part the values of a key of several fields."
      })
  List<String> keys = new ArrayList<>();

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Also writes a page with a picture and the findings of check.")
  @Nullable Path html;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  Format format = Format.TEXT;

  @Mixin LocalOptions options = new LocalOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<KeyQuestion> questions = keys.stream().map(KeyQuestion::new).toList();
    PageFile page = html == null ? null : PageFile.check(html, options.topology());
    CapturedMain captured = CapturedMain.inLocalMode(options);
    EngineLoader.require(options.engine());
    boolean hasFailed = captured.printFailure();
    if (captured.plans().isEmpty()) {
      return CommandException.FAILED;
    }
    List<Explanation> topologies = Explanation.of(captured.plans(), questions);
    CommandEnvironment.current()
        .reportOutput()
        .print(
            format == Format.JSON
                ? ExplanationJson.of(topologies)
                : ExplanationText.of(topologies));
    boolean hasPage = page == null || page.write(captured, topologies);
    return hasPage && !hasFailed ? 0 : CommandException.FAILED;
  }
}
