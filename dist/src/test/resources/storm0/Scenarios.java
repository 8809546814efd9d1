package dev.landfall.examples;

import backtype.storm.LocalDRPC;

/** Submits every example. */
public final class Scenarios {
  static final LocalDRPC DRPC = new LocalDRPC();

  public static void main(String[] none) throws Exception {
    Shuffle.main(none);
    None.main(none);
    WordCount.main(none);
    All.main(none);
    Global.main(none);
    LocalOrShuffle.main(none);
    Direct.main(none);
    for (String how :
        new String[] {
          "partitionBy", "shuffle", "broadcast", "global", "batchGlobal", "partition"
        }) {
      Trident.main(new String[] {how});
    }
    Drpc.main(none);
  }
}
