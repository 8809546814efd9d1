package dev.landfall.cli.internal.drpc;

import dev.landfall.cli.internal.http.BindOption;
import dev.landfall.cli.internal.process.CommandEnvironment;
import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.program.ConfOptions;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.apache.storm.utils.Utils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code landfall drpc}. */
@Command(
    name = "drpc",
    description = "Runs a DRPC server on the ports of storm.yaml, until Ctrl-C.")
public final class DrpcCommand implements Callable<Integer> {
  @Mixin BindOption bind = new BindOption();

  @Mixin ConfOptions conf = new ConfOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    conf.install();
    DrpcServer server = new DrpcServer(Utils.readStormConfig(), bind);
    CommandEnvironment.current().addShutdownHook(new Thread(server::close));
    System.err.println("landfall: DRPC listens on " + server.addresses() + "; Ctrl-C stops it");
    server.awaitFailure();
    throw CommandException.failure(
        "A port of the DRPC server has stopped serving. Its log has the cause. Start it again.");
  }
}
