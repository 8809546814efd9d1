package dev.landfall.dist.programs;

import dev.landfall.conformance.internal.probe.ProbeFilter;
import dev.landfall.conformance.internal.probe.ProbeTridentSpouts;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.trident.TridentTopology;

/** An opaque Trident spout, whose rows are noted. */
public final class OpaqueTrident {
  private OpaqueTrident() {}

  public static void main(String[] args) throws Exception {
    var trident = new TridentTopology();
    trident.newStream("log", ProbeTridentSpouts.opaque(1)).filter(new ProbeFilter("row"));
    StormSubmitter.submitTopology("opaque", new Config(), trident.build());
  }
}
