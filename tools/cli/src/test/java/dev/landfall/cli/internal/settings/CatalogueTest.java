package dev.landfall.cli.internal.settings;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.testing.TestFiles;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.apache.storm.Config;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogueTest {
  /** The classes of storm-client that neither a task nor a submit runs under Landfall. */
  private static final Pattern NOT_RUN =
      Pattern.compile(
          """
          org/apache/storm/(
              # Storm's worker, which Landfall replaces.
              daemon/worker/ | executor/ | messaging/ | metric/EventLoggerBolt
              # What the daemons and that worker use to reach each other.
            | cluster/ | pacemaker/ | assignments/ | daemon/supervisor/ | utils/SupervisorClient
              # The access control of the servers.
            | security/auth/(authorizer/|\\w+GroupsMapping|X509) | blobstore/BlobStoreAclHandler
              # The upload of jars to the blob store. They travel with the job instead.
            | dependency/
              # These only name keys, or write them.
            | Config\\. | topology/(BaseConfigurationDeclarer|TopologyBuilder)
            | trident/(TridentTopology|operation/DefaultResourceDeclarer|topology/TridentTopologyBuilder)
          ).*
          """,
          Pattern.COMMENTS);

  /** Classes that do run, and the keys in those parts of them that do not. */
  private static final Map<String, String> PARTLY_RUN =
      Map.of(
          // Landfall prepares a wait strategy only for a spout.
          "I?WaitStrategy\\w*",
          "topology\\.(bolt|backpressure)\\.wait\\..*",
          // One enum serves clients and servers, and nothing connects to a supervisor.
          "ThriftConnectionType",
          "supervisor\\..*|.*\\.(threads|queue\\.size)|.*\\.tls\\.server\\..*",
          // Only servers load these plugins.
          "ClientAuthUtils",
          "nimbus\\..*|storm\\.principal\\.tolocal|storm\\.group\\.mapping\\.service",
          // The folders of the worker's logs.
          "ConfigUtils",
          "storm\\.log\\.dir|storm\\.workers\\.artifacts\\.dir",
          // Nimbus loads the scheduler's strategy.
          "ReflectionUtils",
          "nimbus\\.scheduler\\.strategy\\.class\\.whitelist",
          // Supervisors pick a worker's version.
          "Utils",
          "supervisor\\.worker\\.version\\..*");

  @Test
  void everyKeyOfConfigDaemonConfigAndTheDefaultsIsClassified() throws Exception {
    Set<String> keys = new TreeSet<>(Utils.readDefaultConfig().keySet());
    keys.addAll(keysIn(Config.class));
    // This class path has local-cluster's DaemonConfig, and not storm-server's.
    URL[] storm = {
      TestFiles.outsideJar("storm-server-2.8.3").toUri().toURL(),
      TestFiles.sourceOf(Config.class).toUri().toURL()
    };
    try (var loader = new URLClassLoader(storm, ClassLoader.getPlatformClassLoader())) {
      keys.addAll(keysIn(loader.loadClass("org.apache.storm.DaemonConfig")));
    }

    assertThat(keys).hasSizeGreaterThan(450);
    assertThat(keys).filteredOn(key -> Catalogue.find(key).isEmpty()).isEmpty();
  }

  @Test
  void eachKeyIsSpelledOutOnce() {
    assertThat(Catalogue.GROUPS.stream().flatMap(group -> group.keys().stream()))
        .doesNotHaveDuplicates()
        .allMatch(key -> key.matches("\\w[\\w.-]*\\w"))
        .containsAll(Catalogue.RESOURCE_AWARE.keys());
  }

  @Test
  void noKeyThatRunningCodeRefersToIsWithoutEffect() throws Exception {
    List<String> withoutEffect =
        Catalogue.GROUPS.stream()
            .filter(group -> group.effect() == Effect.NONE)
            .flatMap(group -> group.keys().stream())
            .toList();

    assertThat(readersOf(withoutEffect)).isEmpty();
  }

  @Test
  void theSearchOfBytecodeFindsAReader() throws Exception {
    assertThat(readersOf(List.of(Config.SUPERVISOR_WORKER_TIMEOUT_SECS, Config.NIMBUS_SEEDS)))
        .isEqualTo(
            Map.of(
                Config.SUPERVISOR_WORKER_TIMEOUT_SECS,
                Set.of("ShellBolt", "ShellSpout"),
                Config.NIMBUS_SEEDS,
                Set.of("NimbusClient")));
  }

  @Test
  void noRemedySaysToRemoveAKey() {
    assertThat(Catalogue.GROUPS)
        .extracting(KeyGroup::reason)
        .noneMatch(reason -> reason.matches("(?i).*\\b(remove|delete|drop|unset)\\b.*"));
  }

  @ParameterizedTest
  @CsvSource({
    "topology.max.spout.pendng, topology.max.spout.pending",
    "topology.max.spout.pendding, topology.max.spout.pending",
    "topology.message.timeout_secs, topology.message.timeout.secs",
    "topology.wrokers, topology.workers",
    "topolgy.debug, topology.debug",
    "topology.workerss, topology.workers"
  })
  void aSlipOfTheHandIsTracedToItsKey(String typed, String meant) {
    assertThat(Catalogue.probablyMeant(typed)).contains(meant);
  }

  /** Returns, for each of the keys that running code of storm-client has, the classes with it. */
  private static Map<String, Set<String>> readersOf(List<String> keys)
      throws IOException, URISyntaxException {
    Set<String> wanted = Set.copyOf(keys);
    Map<String, Set<String>> readers = new TreeMap<>();
    Path client = Path.of(Config.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (var jar = new JarFile(client.toFile())) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (!entry.getName().endsWith(".class") || NOT_RUN.matcher(entry.getName()).matches()) {
          continue;
        }
        String name = entry.getName().replaceAll(".*/|\\.class$", "");
        String bytes = new String(jar.getInputStream(entry).readAllBytes(), ISO_8859_1);
        for (String key : textConstantsIn(bytes)) {
          if (wanted.contains(key) && !isInPartNotRun(name, key)) {
            readers.computeIfAbsent(key, unused -> new TreeSet<>()).add(name);
          }
        }
      }
    }
    return readers;
  }

  /** The compiler copies a key into each class that uses it, behind a tag and its length. */
  private static List<String> textConstantsIn(String bytes) {
    List<String> texts = new ArrayList<>();
    for (int at = bytes.indexOf("\1\0");
        at >= 0 && at + 3 <= bytes.length();
        at = bytes.indexOf("\1\0", at + 1)) {
      texts.add(bytes.substring(at + 3, Math.min(bytes.length(), at + 3 + bytes.charAt(at + 2))));
    }
    return texts;
  }

  private static Set<String> keysIn(Class<?> type) throws IllegalAccessException {
    Set<String> keys = new TreeSet<>();
    for (Field field : type.getFields()) {
      keys.add((String) field.get(null));
    }
    return keys;
  }

  private static boolean isInPartNotRun(String className, String key) {
    return PARTLY_RUN.entrySet().stream()
        .anyMatch(part -> className.matches(part.getKey()) && key.matches(part.getValue()));
  }
}
