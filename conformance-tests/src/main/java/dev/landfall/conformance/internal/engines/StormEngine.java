package dev.landfall.conformance.internal.engines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.landfall.conformance.Engine;
import dev.landfall.conformance.Launch;
import java.io.File;
import java.net.URLEncoder;
import java.util.List;

/** Real Storm, with nothing on its class path but storm-server and the application. */
final class StormEngine implements Engine {
  @Override
  public String name() {
    return Engines.ORACLE;
  }

  @Override
  public ProcessBuilder local(Launch launch) {
    List<String> command = Engines.java(launch.directory());
    command.addAll(
        List.of(
            // Storm cannot store a persistent window without it.
            "--add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED",
            "-Dlog4j.configurationFile=conformance-storm-log4j2.properties",
            "-Dstorm.jar=" + launch.jar(),
            "-Dstorm.conf.file=" + launch.stormYaml(),
            "-Dstorm.options="
                + launch.options().stream()
                    .map(option -> URLEncoder.encode(option, UTF_8))
                    .collect(joining(",")),
            "-cp",
            Engines.inHome("lib/oracle") + File.separator + "*" + File.pathSeparator + launch.jar(),
            // The class is given by name, because it needs storm-server, which the driver does not
            // have.
            "dev.landfall.conformance.internal.oracle.OracleMain",
            Integer.toString(launch.ttlSecs()),
            launch.mainClass()));
    return new ProcessBuilder(command);
  }
}
