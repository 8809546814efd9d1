package dev.landfall.cli.internal.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.landfall.cli.programs.Hazards;
import dev.landfall.cli.testing.InProcessLandfall;
import dev.landfall.cli.testing.UserJar;
import dev.landfall.localcluster.internal.NimbusServer;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code fleet} reads before its first check. {@code FleetIT} runs the checks. */
class FleetInputTest {
  @TempDir Path folder;

  @Test
  void aListHasTheWordsOfADeployScript() throws Exception {
    Path file =
        Files.writeString(
            folder.resolve("list"),
            "\uFEFF# Production\r\n\r\nbin/storm jar 'my app.jar' a.Main -c k=\"v w\" \\\r\n  $HOME '' --format x\\ y # old\r\nb.jar\tMain -- -c");

    assertThat(FleetList.read(file))
        .extracting(Candidate::source, Candidate::options, Candidate::program)
        .containsExactly(
            tuple(
                "line 3: my app.jar a.Main",
                List.of("-c=k=v w"),
                List.of("my app.jar", "a.Main", "$HOME", "", "--format", "x y")),
            tuple("line 5: b.jar Main", List.of(), List.of("b.jar", "Main", "-c")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a.jar              | line 1, has no main class
          my app.jar Main    | line 1, has no main class
          a.jar Main 'secret | line 1, has a quote that is not closed
          a.jar Main -c      | line 1, ends with -c
          `# nothing`        | lists 0 programs
          """)
  void aMalformedListGetsOneMessage(String text, String message) throws Exception {
    Path file = Files.writeString(folder.resolve("list"), text);

    new InProcessLandfall(folder).run("fleet", file).assertRefused(2, message);
  }

  @Test
  void aNimbusThatRefusesOrIsGoneGetsOneMessage() throws Exception {
    var refusing =
        (Nimbus.Iface)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Nimbus.Iface.class},
                (proxy, method, arguments) -> {
                  throw new AuthorizationException("not for you");
                });
    var landfall = new InProcessLandfall(folder);
    String address;
    try (var server =
        NimbusServer.start(
            refusing,
            Utils.merge(Utils.readDefaultConfig(), Map.of(Config.NIMBUS_THRIFT_PORT, 0)))) {
      address = "127.0.0.1:" + server.port();
      landfall
          .run("fleet", "--nimbus", address)
          .assertRefused(1, "has refused getClusterInfo (not for you)");
    }
    landfall.run("fleet", "--nimbus", address).assertRefused(1, "does not answer getClusterInfo");
    landfall.run("fleet", "--nimbus", "http://" + address).assertRefused(2, "as HOST:PORT");
  }

  @Test
  void aJarIsFoundByItsClassesUnlessTwoHaveThem() throws Exception {
    var builder = new TopologyBuilder();
    builder.setSpout("in", new TestWordSpout());
    builder.setBolt("out", new Hazards.Relay()).shuffleGrouping("in");
    Path jar = UserJar.ofPrograms().write(folder.resolve("app-1.jar"));
    Files.writeString(folder.resolve("broken.jar"), "no jar");
    assertThat(JarFolder.find(folder, "shop", builder.createTopology())).contains(jar);

    Files.copy(jar, folder.resolve("app-2.jar"));
    assertThat(JarFolder.find(folder, "shop", builder.createTopology())).isEmpty();
    assertThat(JarFolder.find(folder, "app-1", builder.createTopology())).contains(jar);
  }
}
