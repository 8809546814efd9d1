package dev.landfall.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A jar that bundles another version of a library than it was built against. */
class CheckLinksIT {
  private static final String MAIN = "com.example.Links";

  @TempDir static Path folder;
  private static Path jar;
  private static CheckResult result;

  @BeforeAll
  static void check() throws Exception {
    Path built = compile("built", List.of());
    Path bundled = compile("bundled", List.of());
    jar = Home.addFiles(folder.resolve("app.jar"), compile("app", List.of(built)));
    Files.delete(bundled.resolve("org/library/Knobs.class"));
    Files.copy(
        built.resolve("org/library/Knobs.class"), bundled.resolve("org/library/Knobs.class"));
    Files.move(bundled.resolve("org/absent"), folder.resolve("absent"));
    Home.addFiles(jar, bundled);
    result = check("sound", "broken", "passed", "hook", "kryo", "doubtful");
  }

  @Test
  void whatIsUnreachedCaughtOrOptionalDoesNotBlockAndRuns() throws Exception {
    assertThat(result.problems("sound")).containsExactly("spout-cannot-replay words");
    assertThat(result.cause("sound", "optional-classes", "sound")).endsWith("from org.absent.");
    try (Child child = Child.landfall(folder, "local", jar, MAIN, "sound")) {
      child.awaitOut("stored");
    }
  }

  @Test
  void eachErrorIsListedWithItsComponent() {
    assertThat(result.problems("broken"))
        .containsExactlyInAnyOrder(
            "missing-field several",
            "missing-method several",
            "missing-class several",
            "missing-class library",
            "abstract-method callback",
            "abstract-method grouping",
            "abstract-method grouping",
            "missing-method lambda",
            "missing-class reference",
            "spout-cannot-replay words");
    assertThat(result.cause("broken", "missing-method", "several"))
        .startsWith("com.example.Links$Several needs org.library.Lib.removed(java.lang.String)");
    assertThat(result.cause("broken", "missing-class", "library"))
        .startsWith("org.library.Lib needs the class org.absent.Codec$Required.");
    assertThat(result.cause("broken", "abstract-method", "callback"))
        .isEqualTo("com.example.Links$Draining does not implement org.library.Lib$Sink.flush().");
  }

  @Test
  void anObjectThatPassesBetweenComponentsIsFollowed() {
    assertThat(result.cause("passed", "missing-class", null))
        .startsWith("com.example.Links$Parcel needs");
  }

  @Test
  void aClassThatASettingNamesMustBeThere() {
    assertThat(result.cause("hook", "missing-class", null))
        .startsWith("The setting topology.auto.task.hooks needs the class com.example.NoHook.");
    assertThat(result.cause("kryo", "missing-class", null)).contains("com.example.NoValue");
  }

  @Test
  void aMethodThatALibraryNeedsOnlyUnderAConditionIsAWarning() {
    assertThat(result.problems("doubtful"))
        .containsExactly("possible-link-error tuner", "spout-cannot-replay words");
  }

  @Test
  void aLinkErrorInMainBlocks() throws Exception {
    assertThat(check("early").blockers())
        .singleElement()
        .satisfies(
            blocker -> {
              assertThat(blocker.code()).isEqualTo("missing-method");
              assertThat(blocker.cause()).contains("Lib.removed", "at com.example.Links.main");
            });
  }

  private static CheckResult check(String... topologies) throws Exception {
    return CheckResult.run(
        folder,
        Stream.concat(Stream.of("--local-ttl", 60, jar, MAIN), Stream.of(topologies)).toArray());
  }

  private static Path compile(String name, List<Path> before) throws IOException {
    Path classes = Files.createDirectory(folder.resolve(name));
    String classPath =
        Stream.concat(before.stream(), Home.lib("core").stream())
            .map(Path::toString)
            .collect(joining(File.pathSeparator));
    List<String> arguments =
        new ArrayList<>(List.of("-proc:none", "-d", classes.toString(), "-cp", classPath));
    try (Stream<Path> sources = Files.list(Home.resource("links/" + name))) {
      sources.forEach(source -> arguments.add(source.toString()));
    }
    var messages = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, messages, messages, arguments.toArray(String[]::new));
    assertThat(status).as(messages.toString(UTF_8)).isZero();
    return classes;
  }
}
