package dev.landfall.cli.internal.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.landfall.cli.testing.CheckOutput;
import dev.landfall.cli.testing.InProcessLandfall;
import dev.landfall.cli.testing.UserJar;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.storm.topology.IBasicBolt;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A jar that bundles another version of a library than it was built against. */
class CheckLinksTest {
  private static final String MAIN = "com.example.Links";

  @TempDir static Path folder;
  private static Path jar;
  private static CheckOutput result;

  @BeforeAll
  static void check() throws Exception {
    UserJar built = UserJar.compile("links/built", folder);
    jar =
        UserJar.compile("links/bundled", folder)
            .changing("org.library.Knobs", bytes -> built.classFile("org.library.Knobs"))
            .without("org/absent/")
            .withAll(UserJar.compile("links/app", folder, built.write(folder.resolve("built.jar"))))
            .write(folder.resolve("app.jar"));
    result = check("sound", "broken", "passed", "hook", "kryo", "doubtful");
  }

  @Test
  void whatIsUnreachedCaughtOrOptionalDoesNotBlockAndRuns() throws Exception {
    assertThat(result.problems("sound")).isEmpty();
    assertThat(result.cause("sound", "optional-classes", "sound")).endsWith("from org.absent.");

    var landfall = new InProcessLandfall(folder);
    landfall.run("local", "--local-ttl=0", jar, MAIN, "sound").assertStatus(0);
    var constructor = landfall.loadClass(MAIN + "$Sound").getDeclaredConstructor();
    constructor.setAccessible(true);
    IBasicBolt sound = (IBasicBolt) constructor.newInstance();
    assertThatCode(() -> sound.execute(null, null)).doesNotThrowAnyException();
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
            "missing-class reference");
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
  void aMethodThatALibraryNeedsOnlyUnderAConditionIsANoteSinceStormLacksItToo() {
    assertThat(result.problems("doubtful")).isEmpty();
    assertThat(result.cause("doubtful", "possible-link-error", "tuner")).isNotEmpty();
  }

  @Test
  void aMissingClassIsAWarningIfTheWorkersHaveAClassPathOfTheirOwn() throws Exception {
    CheckOutput wider =
        new InProcessLandfall(folder)
            .check("-c", "topology.classpath=/opt/lib/*", jar, MAIN, "broken");

    assertThat(wider.problems("broken"))
        .contains("possible-link-error library", "missing-method several")
        .noneMatch(problem -> problem.startsWith("missing-class"));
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

  private static CheckOutput check(String... topologies) throws Exception {
    return new InProcessLandfall(folder)
        .check(
            Stream.concat(Stream.of("--local-ttl", 60, jar, MAIN), Stream.of(topologies))
                .toArray());
  }
}
