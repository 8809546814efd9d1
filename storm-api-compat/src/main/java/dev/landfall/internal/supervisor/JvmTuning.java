package dev.landfall.internal.supervisor;

import dev.landfall.internal.plan.WorkerMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/** The options that make a worker's JVM faster. */
public final class JvmTuning {
  /** The launcher gives the reasons. */
  public static final List<String> COLLECTOR = List.of("-XX:+UseParallelGC", "-XX:SurvivorRatio=6");

  /** Unlike {@code -Xms}, this follows any maximum, and yields to the user's own {@code -Xms}. */
  private static final String WHOLE_HEAP_AT_START = "-XX:InitialRAMPercentage=100";

  private static final int FIRST_YOUNG_MEGABYTES = 16;

  /** In a smaller heap, the young generation is never much larger than at first. */
  private static final int LEAST_HEAP_FOR_GROWTH = 128;

  /** In a heap that starts at its maximum, the young generation's first size would be its last. */
  private static final Pattern SIZES_GENERATIONS =
      Pattern.compile("-Xm[sn]|(Initial|Min)(Heap|RAM)|New(Size|Ratio)|OldSize|AdaptiveSize");

  /**
   * What runs once for a batch, and is reached from many places. Left to itself, the compiler
   * copies all of it, down to the socket's calls, into each method that emits or acks. Compiling
   * those then takes seconds of a worker's first minute. A wide worker is slower with this list.
   */
  static final List<String> NOT_INLINED =
      List.of(
          "dev.landfall.internal.executor.BoltLoop::work",
          "dev.landfall.internal.executor.SpoutLoop::work",
          "dev.landfall.internal.executor.ExecutorLoop::pause",
          "dev.landfall.internal.transport.Outbox::flush",
          "dev.landfall.internal.transport.Outbox::markDirty",
          "dev.landfall.internal.transport.Outbox::sendAcks",
          "dev.landfall.internal.link.RecordSender::signal",
          "sun.nio.ch.SocketChannelImpl::read",
          "sun.nio.ch.SocketChannelImpl::write");

  private static final List<String> HIGH_THRESHOLDS =
      List.of(
          "-XX:Tier4InvocationThreshold=50000",
          "-XX:Tier4MinInvocationThreshold=6000",
          "-XX:Tier4CompileThreshold=150000",
          "-XX:Tier4BackEdgeThreshold=400000");

  /** With these, more compiler threads may not fit the code cache, or overrule the user. */
  private static final Pattern SIZES_COMPILERS =
      Pattern.compile("CICompilerCount|TieredStopAtLevel|CodeCache|CodeHeap|ActiveProcessorCount");

  /** A later JVM may refuse to start with more compiler threads than its cores can use. */
  private static final int LAST_JAVA_WITH_ANY_COMPILER_COUNT = 25;

  private static final int MANY_EXECUTORS_PER_CORE = 8;
  private static final int EXECUTORS_PER_COMPILER_THREAD = 10;
  private static final int MAX_COMPILER_THREADS = 48;

  /** Each takes about half of this, out of the slot's memory for the JVM itself. */
  private static final int OVERHEAD_MEGABYTES_PER_COMPILER_THREAD = 8;

  /**
   * What decides a worker's options.
   *
   * @param heapMegabytes the maximum that the command gives
   * @param java the feature release, if it is known
   * @param confOptions the user's options in the command
   */
  record Jvm(
      int executors,
      int cores,
      int heapMegabytes,
      OptionalInt java,
      List<String> confOptions,
      Map<String, String> environment) {
    UsersJvmOptions usersOptions() {
      return new UsersJvmOptions(confOptions, environment);
    }
  }

  private JvmTuning() {}

  /** Returns the options of a worker with few executors, whose user has set none. */
  public static List<String> ofNarrowWorker(int heapMegabytes) {
    return optionsFor(new Jvm(1, 1, heapMegabytes, OptionalInt.empty(), List.of(), Map.of()));
  }

  /**
   * The cores are shared by thread, so among many busy executors the compilers get little time.
   * More compiler threads get more of it, and the launcher's high thresholds give it to the hottest
   * code. In any other worker, those would only draw the warm-up out.
   */
  static List<String> optionsFor(Jvm jvm) {
    List<String> options = new ArrayList<>();
    if (!jvm.usersOptions().mayChooseCollector()) {
      options.addAll(COLLECTOR);
      options.addAll(firstHeap(jvm));
    }
    if (jvm.executors() > MANY_EXECUTORS_PER_CORE * jvm.cores()) {
      options.addAll(HIGH_THRESHOLDS);
      int threads = compilerThreads(jvm);
      // The JVM's own number is never higher than this.
      if (threads > Math.max(2, jvm.cores()) && acceptsCompilerCount(jvm)) {
        options.add("-XX:CICompilerCount=" + threads);
      }
    } else {
      options.add("-XX:CompileCommand=quiet");
      NOT_INLINED.forEach(method -> options.add("-XX:CompileCommand=dontinline," + method));
    }
    return options;
  }

  /**
   * The old generation starts large, since only a full collection would enlarge it. The young one
   * starts small, and grows while collecting it costs more than 1% of the time. So a lightly loaded
   * worker uses the same few pages again, and does not wait for a new one at every other tuple.
   */
  private static List<String> firstHeap(Jvm jvm) {
    if (jvm.heapMegabytes() < LEAST_HEAP_FOR_GROWTH
        || jvm.usersOptions().overrulesCommand() // They may lower the maximum below any first size.
        || jvm.usersOptions().mayHave(SIZES_GENERATIONS)) {
      return List.of(WHOLE_HEAP_AT_START);
    }
    // A little short of its two thirds, since the JVM warns of any excess after its own rounding.
    int oldMegabytes = jvm.heapMegabytes() / 8 * 5;
    return List.of(
        "-Xms" + (oldMegabytes + FIRST_YOUNG_MEGABYTES) + "m",
        "-XX:NewSize=" + FIRST_YOUNG_MEGABYTES + "m",
        // Or the slow collections of a JVM's start would each double it.
        "-XX:YoungGenerationSizeSupplement=0",
        // Or large tuples would have it give pages back and take them again all the time.
        "-XX:-UseAdaptiveSizePolicyFootprintGoal");
  }

  private static int compilerThreads(Jvm jvm) {
    int affordable =
        WorkerMemory.overheadWith(jvm.heapMegabytes()) / OVERHEAD_MEGABYTES_PER_COMPILER_THREAD;
    return Math.min(
        jvm.executors() / EXECUTORS_PER_COMPILER_THREAD,
        Math.min(affordable, MAX_COMPILER_THREADS));
  }

  private static boolean acceptsCompilerCount(Jvm jvm) {
    return jvm.java().orElse(Integer.MAX_VALUE) <= LAST_JAVA_WITH_ANY_COMPILER_COUNT
        && !jvm.usersOptions().mayHave(SIZES_COMPILERS);
  }
}
