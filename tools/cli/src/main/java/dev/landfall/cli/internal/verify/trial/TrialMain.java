package dev.landfall.cli.internal.verify.trial;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.storm.StormSubmitter;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;

/** The main that Storm's local mode, or {@code landfall local}, runs in place of the user's. */
public final class TrialMain {
  private TrialMain() {}

  public static void main(String[] args) throws IOException, InterruptedException, TException {
    var unused = ProcessHandle.current().parent().orElseThrow().onExit().thenRun(TrialMain::halt);
    TrialFiles files = new TrialFiles(Path.of(System.getProperty(TrialFiles.PROPERTY)));
    Trial trial = files.trial();
    TrialState state = TrialState.open(trial);
    for (Trial.Entry each : trial.topologies()) {
      StormSubmitter.submitTopology(each.name(), Utils.parseJson(each.confJson()), each.topology());
    }
    files.write(new EndDetector(state).awaitEnd());
    halt();
  }

  /** Closes nothing, since a spout may commit what it has read as it closes. */
  private static void halt() {
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    Runtime.getRuntime().halt(0);
  }
}
