package dev.landfall.cli.internal.verify.trial;

import dev.landfall.cli.internal.program.StormFields;
import java.util.Random;
import org.apache.storm.drpc.PrepareRequest;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.tuple.Tuple;

/** Gives each DRPC request the same id in every run. Storm's own bolt draws a random one. */
public final class SeededPrepareRequest extends PrepareRequest {
  private static final long serialVersionUID = 1L;

  @Override
  public void execute(Tuple request, BasicOutputCollector out) {
    StormFields.write(
        PrepareRequest.class, "rand", this, new Random(request.getString(1).hashCode()));
    super.execute(request, out);
  }
}
