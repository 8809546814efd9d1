package dev.landfall.cli.internal.drpc;

import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.program.ConfOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.storm.Config;
import org.apache.storm.generated.DRPCExecutionException;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.DRPCClient;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code landfall drpc-client}. */
@Command(name = "drpc-client", description = "Sends queries to the DRPC servers of storm.yaml.")
public final class DrpcClientCommand implements Callable<Integer> {
  @Option(
      names = {"-f", "--function"},
      paramLabel = "FUNCTION",
      description = "The function for all queries.")
  @Nullable String function;

  @Parameters(
      paramLabel = "ARG",
      arity = "1..*",
      description = "The queries; without -f, each after its function.")
  List<String> words = new ArrayList<>();

  @Mixin ConfOptions conf = new ConfOptions();

  @Override
  public Integer call() throws IOException {
    if (function == null && words.size() % 2 != 0) {
      throw CommandException.usage(
          "A function lacks its query. Give pairs of function and query, or name the function with -f.");
    }
    conf.install();
    Map<String, Object> settings = Utils.readStormConfig();
    List<String> servers = ObjectReader.getStrings(settings.get(Config.DRPC_SERVERS));
    if (servers.isEmpty()) {
      throw CommandException.usage(
          "No DRPC server is named. List yours in " + Config.DRPC_SERVERS + ".");
    }
    try (DRPCClient client = DRPCClient.getConfiguredClient(settings)) {
      for (Iterator<String> each = words.iterator(); each.hasNext(); ) {
        String called = function != null ? function : each.next();
        String query = each.next();
        System.out.printf("%s \"%s\" => \"%s\"%n", called, query, client.execute(called, query));
      }
      return 0;
    } catch (DRPCExecutionException e) {
      throw CommandException.failure(
          "The query has failed: "
              + e.get_msg()
              + ". Check that a topology serves that function, and see its errors.");
    } catch (TException | RuntimeException e) {
      throw CommandException.failure(
          "No DRPC server answers on port %s of %s (%s). Start one, or correct the settings."
              .formatted(settings.get(Config.DRPC_PORT), servers, e.getMessage()));
    }
  }
}
