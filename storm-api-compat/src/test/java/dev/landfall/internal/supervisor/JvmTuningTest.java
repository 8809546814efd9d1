package dev.landfall.internal.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

class JvmTuningTest {
  private static final OptionalInt JAVA_17 = OptionalInt.of(17);

  @ParameterizedTest
  @CsvSource({"50, 2, 512, 5", "500, 2, 512, 48", "5000, 16, 4096, 48", "500, 2, 128, 16"})
  void aWideWorkerGetsAsManyCompilerThreadsAsItsSlotAffords(
      int executors, int cores, int overhead, int threads) {
    assertThat(JvmTuning.optionsFor(new JvmTuning.Jvm(executors, cores, overhead, JAVA_17, "")))
        .contains("-XX:CICompilerCount=" + threads);
  }

  /** A JVM refuses to start with only one. */
  @ParameterizedTest
  @CsvSource({"1, 1", "12, 1", "70, 8", "5000, 128"})
  void noWorkerGetsFewerThanItsJvmWouldStart(int executors, int cores) {
    assertHasNoCount(JvmTuning.optionsFor(new JvmTuning.Jvm(executors, cores, 512, JAVA_17, "")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-Xss1m -XX:CICompilerCount=3",
        "-XX:TieredStopAtLevel=1",
        "-XX:ReservedCodeCacheSize=32m",
        "-XX:NonNMethodCodeHeapSize=8m",
        "-XX:ActiveProcessorCount=1"
      })
  void aUserWhoSizesTheCompilersKeepsTheirNumber(String options) {
    assertHasNoCount(ofWideWorker(JAVA_17, options));
  }

  @Test
  void aLaterOrUnknownJavaKeepsItsOwnNumber() {
    assertHasNoCount(ofWideWorker(OptionalInt.of(26), ""));
    assertHasNoCount(ofWideWorker(OptionalInt.empty(), ""));
  }

  @Test
  void aJvmStartsWithTheOptionsOfTheWidestWorker() throws Exception {
    Process jvm = startJvm(ofWideWorker(OptionalInt.of(Runtime.version().feature()), ""));

    assertThat(jvm.waitFor()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"-Xmx600m, 600", "-Xmx600m -Xmx64m, 64", "-Xmx600m -Xms32m, 32"})
  void aHeapStartsAtItsMaximumUnlessTheUserSaysOtherwise(String users, long megabytes)
      throws Exception {
    List<String> options =
        new ArrayList<>(JvmTuning.optionsFor(new JvmTuning.Jvm(5, 2, 512, JAVA_17, users)));
    options.addAll(List.of(users.split(" ")));
    options.add("-XX:+PrintCommandLineFlags");

    Process jvm = startJvm(options);

    assertThat(jvm.getInputStream())
        .asString(UTF_8)
        .contains("-XX:InitialHeapSize=" + (megabytes << 20) + " ");
    assertThat(jvm.waitFor()).isZero();
  }

  @Test
  void onlyANarrowWorkerLimitsInlining() {
    assertThat(JvmTuning.optionsFor(new JvmTuning.Jvm(5, 2, 512, JAVA_17, "")))
        .anyMatch(option -> option.contains("dontinline"));
    assertThat(ofWideWorker(JAVA_17, "")).noneMatch(option -> option.contains("dontinline"));
  }

  /** The JVM passes over a name that it does not know, as after a renaming. */
  @ParameterizedTest
  @FieldSource("dev.landfall.internal.supervisor.JvmTuning#NOT_INLINED")
  void aMethodThatIsNotInlinedExists(String name) throws Exception {
    String[] parts = name.split("::", 2);

    assertThat(Class.forName(parts[0]).getDeclaredMethods())
        .extracting(Method::getName)
        .contains(parts[1]);
  }

  private static Process startJvm(List<String> options) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.add("-version");
    return new ProcessBuilder(command).redirectErrorStream(true).start();
  }

  private static List<String> ofWideWorker(OptionalInt java, String usersOptions) {
    return JvmTuning.optionsFor(new JvmTuning.Jvm(500, 2, 512, java, usersOptions));
  }

  private static void assertHasNoCount(List<String> options) {
    assertThat(options).isNotEmpty().noneMatch(option -> option.contains("CICompilerCount"));
  }
}
