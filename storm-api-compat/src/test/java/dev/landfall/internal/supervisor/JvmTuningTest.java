package dev.landfall.internal.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

class JvmTuningTest {
  private static final OptionalInt JAVA_17 = OptionalInt.of(17);

  @ParameterizedTest
  @CsvSource({"50, 2, 2048, 5", "500, 2, 2048, 48", "5000, 16, 16384, 48", "500, 2, 512, 16"})
  void aWideWorkerGetsAsManyCompilerThreadsAsItsSlotAffords(
      int executors, int cores, int heap, int threads) {
    assertThat(
            JvmTuning.optionsFor(
                new JvmTuning.Jvm(executors, cores, heap, JAVA_17, List.of(), Map.of())))
        .contains("-XX:CICompilerCount=" + threads);
  }

  /** A JVM refuses to start with only one. */
  @ParameterizedTest
  @CsvSource({"1, 1", "12, 1", "70, 8", "5000, 128"})
  void noWorkerGetsFewerThanItsJvmWouldStart(int executors, int cores) {
    assertHasNoCount(
        JvmTuning.optionsFor(
            new JvmTuning.Jvm(executors, cores, 2048, JAVA_17, List.of(), Map.of())));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-Xss1m -XX:CICompilerCount=3",
        "-XX:TieredStopAtLevel=1",
        "-XX:ReservedCodeCacheSize=32m",
        "-XX:NonNMethodCodeHeapSize=8m",
        "-XX:ActiveProcessorCount=1",
        "@options"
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
  @CsvSource({
    "600, '', 392, 16, 200",
    "600, -Xmx600m -Xss1m, 392, 16, 200",
    "600, -Xms600m, 600, 200, 200",
    "600, -XX:InitialHeapSize=600m, 600, 200, 200",
    "600, -Xms30m, 30, 10, 200",
    "600, -Xmn300m, 600, 300, 300",
    "600, -XX:NewRatio=1, 600, 300, 300",
    "600, -XX:-UseAdaptiveSizePolicy, 600, 200, 200",
    "30, -Xmx30m, 30, 10, 10"
  })
  void onlyTheYoungGenerationStartsSmallUnlessTheUserSaysOtherwise(
      int heap, String users, long firstHeap, long firstYoung, long largestYoung) throws Exception {
    assertThat(heapSizesWith(heap, users, Map.of()))
        .containsExactly(firstHeap, firstYoung, largestYoung);
  }

  @ParameterizedTest
  @CsvSource({
    "_JAVA_OPTIONS, -Xmx60m, 60, 20, 20",
    "JAVA_TOOL_OPTIONS, -Xmx60m, 392, 16, 200",
    "JAVA_TOOL_OPTIONS, -Xms30m, 30, 10, 200",
    "JDK_JAVA_OPTIONS, -Xmn300m, 600, 300, 300"
  })
  void theEnvironmentMaySizeTheHeap(
      String variable, String options, long firstHeap, long firstYoung, long largestYoung)
      throws Exception {
    assertThat(heapSizesWith(600, "", Map.of(variable, options)))
        .containsExactly(firstHeap, firstYoung, largestYoung);
  }

  @ParameterizedTest
  @CsvSource({
    "@, -Xmx60m, MaxHeapSize += 62914560",
    "@, -XX:+UseSerialGC, UseSerialGC += true",
    "-XX:VMOptionsFile=, -Xmx60m, MaxHeapSize += 62914560",
    "-XX:VMOptionsFile=, -XX:+UseG1GC, UseG1GC += true",
    "-XX:Flags=, +UseG1GC, UseG1GC += true"
  })
  void aFileOfOptionsMaySizeTheHeapOrNameACollector(
      String prefix, String option, String flag, @TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("options"), option);

    assertThat(flagsWith(600, prefix + file, Map.of())).containsPattern(" " + flag);
  }

  @ParameterizedTest
  @ValueSource(strings = {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"})
  void theEnvironmentMayNameACollector(String variable) throws Exception {
    assertThat(flagsWith(600, "", Map.of(variable, "-Xss1m -XX:+UseG1GC")))
        .containsPattern(" UseG1GC += true");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-XX:G1HeapRegionSize=4m",
        "-XX:MaxGCPauseMillis=20",
        "-XX:+UseStringDeduplication"
      })
  void aUserWhoTunesG1KeepsTheJvmsOwnCollector(String option) throws Exception {
    assertThat(flagsWith(600, option, Map.of())).containsPattern(" UseParallelGC += false");
  }

  @ParameterizedTest
  @ValueSource(ints = {128, 129, 200, 409, 1000, 1024, 2048, 3277})
  void aJvmTakesTheFirstSizesOfAnyHeapWithNoWarning(int heap) throws Exception {
    List<String> options = new ArrayList<>(JvmTuning.ofNarrowWorker(heap));
    options.add("-Xmx" + heap + "m");

    Process jvm = startJvm(options);

    assertThat(jvm.getInputStream()).asString(UTF_8).doesNotContainIgnoringCase("warning");
    assertThat(jvm.waitFor()).isZero();
  }

  @Test
  void onlyANarrowWorkerLimitsInlining() {
    assertThat(JvmTuning.optionsFor(new JvmTuning.Jvm(5, 2, 2048, JAVA_17, List.of(), Map.of())))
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

  /**
   * Returns the megabytes of a real JVM's first heap, and its first and largest young generation.
   */
  private static List<Long> heapSizesWith(int heap, String users, Map<String, String> environment)
      throws Exception {
    String flags = flagsWith(heap, users, environment);
    return Stream.of("InitialHeapSize", "NewSize", "MaxNewSize")
        .flatMap(name -> Pattern.compile(" " + name + " += (\\d+)").matcher(flags).results())
        .map(size -> Long.parseLong(size.group(1)) >> 20)
        .toList();
  }

  private static String flagsWith(int heap, String users, Map<String, String> environment)
      throws Exception {
    List<String> options = new ArrayList<>(List.of("-Xmx600m", "-XX:+PrintFlagsFinal"));
    List<String> ofConf = Stream.of(users.split(" ")).filter(each -> !each.isEmpty()).toList();
    options.addAll(
        JvmTuning.optionsFor(new JvmTuning.Jvm(5, 2, heap, JAVA_17, ofConf, environment)));
    options.addAll(ofConf);
    Process jvm = startJvm(options, environment);
    String flags = new String(jvm.getInputStream().readAllBytes(), UTF_8);
    assertThat(jvm.waitFor()).as(flags).isZero();
    return flags;
  }

  private static Process startJvm(List<String> options) throws IOException {
    return startJvm(options, Map.of());
  }

  private static Process startJvm(List<String> options, Map<String, String> environment)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.add("-version");
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(environment);
    return builder.start();
  }

  private static List<String> ofWideWorker(OptionalInt java, String usersOptions) {
    return JvmTuning.optionsFor(
        new JvmTuning.Jvm(500, 2, 2048, java, List.of(usersOptions), Map.of()));
  }

  private static void assertHasNoCount(List<String> options) {
    assertThat(options).isNotEmpty().noneMatch(option -> option.contains("CICompilerCount"));
  }
}
