package dev.landfall.cli.internal.fleet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;

/**
 * Stands in for the unknown main of a topology that was read from Nimbus. Its arguments are a name,
 * and the files of a topology and a conf.
 */
public final class StoredMain {
  private StoredMain() {}

  /** It leaves StormSubmitter out, which would collect credentials and run the submit hooks. */
  public static void main(String[] args) throws IOException, TException {
    try (NimbusClient nimbus = NimbusClient.Builder.withConf(Map.of()).build()) {
      nimbus
          .getClient()
          .submitTopology(
              args[0],
              "",
              Files.readString(Path.of(args[2])),
              Utils.thriftDeserialize(StormTopology.class, Files.readAllBytes(Path.of(args[1]))));
    }
  }
}
