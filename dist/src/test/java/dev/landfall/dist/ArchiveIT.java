package dev.landfall.dist;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Unpacks the archive once, and tests what it holds. A build with {@code -Dquick} makes none. */
@Tag("full")
class ArchiveIT {
  @TempDir static Path folder;
  private static Path home;

  /** The entries of the list of libraries, by the name of the library's jar. */
  private static Map<String, String> libraries;

  @BeforeAll
  static void unpack() throws Exception {
    String name = "landfall-" + Child.landfall(folder, "version").result().split(" ", -1)[1];
    new Child(folder, List.of("tar", "xzf", Home.PATH.resolveSibling(name + ".tar.gz"))).result();
    home = folder.resolve(name);
    libraries =
        Pattern.compile("(?m)^(\\S+\\.jar)\n((?:  .*\n)+)")
            .matcher(Files.readString(home.resolve("licenses/THIRD-PARTY.txt")))
            .results()
            .collect(toMap(entry -> entry.group(1), entry -> entry.group(2)));
  }

  @Test
  void eachLibraryIsListedWithItsLicence() throws IOException {
    List<Path> jars = jars().stream().filter(jar -> !isLandfalls(jar)).toList();

    assertThat(jars).isNotEmpty();
    for (Path jar : jars) {
      assertThat(libraries.get(jar.getFileName().toString()))
          .as("the entry of %s", jar)
          .containsPattern("In: +" + home.relativize(jar.getParent()) + "\n");
    }
    assertThat(libraries.values()).allMatch(Pattern.compile("Licence: +\\w").asPredicate());
    // This jar has no licence file, and its POM inherits the licence from a parent.
    assertThat(libraries)
        .anySatisfy(
            (jar, entry) -> {
              assertThat(jar).startsWith("metrics-core-");
              assertThat(entry).contains("Apache License 2.0", "none in the jar");
            });
  }

  @Test
  void theLicenceAndNoticeFilesOfEachLibraryAreCopied() throws IOException {
    for (Path jar : jars().stream().filter(each -> !isLandfalls(each)).toList()) {
      Path copies = home.resolve("licenses/" + jar.getFileName().toString().replace(".jar", ""));
      try (ZipFile zip = new ZipFile(jar.toFile())) {
        for (ZipEntry entry : zip.stream().toList()) {
          if (entry.getName().matches("(META-INF/(.*/)?)?(LICENSE|NOTICE)[^/]*")) {
            try (InputStream original = zip.getInputStream(entry)) {
              assertThat(
                      new String(Files.readAllBytes(copies.resolve(entry.getName())), ISO_8859_1))
                  .contains(new String(original.readAllBytes(), ISO_8859_1));
            }
          }
        }
      }
    }
  }

  @Test
  void landfallsOwnJarsHoldNoClassOfALibrary() throws IOException {
    List<Path> own = jars().stream().filter(ArchiveIT::isLandfalls).toList();

    assertThat(own).isNotEmpty();
    for (Path jar : own) {
      assertThat(classesOf(jar))
          // Landfall has classes of its own under Storm's names, such as LocalCluster.
          .filteredOn(name -> !name.matches("(dev/landfall|org/apache/storm)/.*"))
          .as("classes in %s whose library is not listed", jar)
          .isEmpty();
    }
  }

  @Test
  void theReadmeLinksOnlyToFilesInTheArchive() throws IOException {
    assertThat(
            Pattern.compile("]\\(([^):#]+)[)#]")
                .matcher(Files.readString(home.resolve("README.md")))
                .results()
                .map(link -> link.group(1)))
        .contains("CHANGELOG.md", "CONTRIBUTING.md")
        .allSatisfy(link -> assertThat(home.resolve(link)).exists());
  }

  @Test
  void theArchiveRunsFromAnyFolder() throws Exception {
    Path launcher = home.resolve("bin/landfall");

    assertThat(
            new Child(
                    folder,
                    List.of(
                        launcher,
                        "local",
                        home.resolve("examples/target/landfall-examples.jar"),
                        "dev.landfall.examples.Direct",
                        "--local-ttl",
                        2))
                .result())
        .contains("Topology \"direct\"");
    assertThat(new Child(folder, List.of(launcher, "classpath")).result())
        .contains(home.resolve("lib/core/storm-client").toString());
    assertThat(
            new Child(
                    folder,
                    List.of(
                        launcher, "localconfvalue", "topology.workers", "-c", "topology.workers=3"))
                .result())
        .isEqualTo("topology.workers: 3\n");

    assertThat(new Child(folder, List.of(launcher, "warm-up")).result()).isEmpty();
    assertThat(sourceOfStormsUtils(launcher, folder)).contains("shared objects file");
    // An archive that no longer fits is passed over in silence.
    Files.setLastModifiedTime(
        home.resolve("lib/core/landfall-storm-api-compat.jar"), FileTime.fromMillis(0));
    assertThat(sourceOfStormsUtils(launcher, folder)).contains("storm-client");
  }

  private static String sourceOfStormsUtils(Path launcher, Path folder) throws Exception {
    String logging = "STORM_JAR_JVM_OPTS=-Xlog:class+load:file=classes.log";
    assertThat(
            new Child(folder, List.of("env", logging, launcher, "localconfvalue", "topology.debug"))
                .result())
        .isEqualTo("topology.debug: false\n");
    return Files.readAllLines(folder.resolve("classes.log")).stream()
        .filter(line -> line.contains(" org.apache.storm.utils.Utils source: "))
        .findFirst()
        .orElseThrow();
  }

  private static List<Path> jars() throws IOException {
    try (Stream<Path> files = Files.walk(home)) {
      return files
          .filter(Files::isRegularFile)
          .filter(file -> file.toString().endsWith(".jar"))
          .toList();
    }
  }

  private static boolean isLandfalls(Path jar) {
    return jar.getFileName().toString().startsWith("landfall-");
  }

  private static List<String> classesOf(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")).toList();
    }
  }
}
