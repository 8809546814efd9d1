package dev.landfall.conformance.internal.rules;

import static dev.landfall.conformance.internal.harness.ClusterPath.TRANSPORT;

import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.harness.Waiting;
import dev.landfall.conformance.internal.random.RandomTopology;
import dev.landfall.conformance.internal.random.SpecGenerator;
import dev.landfall.conformance.internal.random.SpecShrinker;
import dev.landfall.conformance.internal.random.TopologySpec;
import dev.landfall.conformance.internal.random.TraceChecker;
import dev.landfall.conformance.internal.trace.Trace;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 11: random topologies. */
@Execution(ExecutionMode.CONCURRENT)
class RandomRules {
  private static final Duration SHRINKING_TIME = Duration.ofMinutes(3);

  @Rule(number = "11.1", title = "Random topologies run as on Storm", onCluster = TRANSPORT)
  void agree(EngineUnderTest engine) {
    // Enough threads to keep both the engine and the oracle at their limits.
    ExecutorService threads = Executors.newFixedThreadPool(8);
    SortedMap<Long, String> mismatches = new TreeMap<>();
    try {
      Map<Long, Future<Optional<String>>> runs = new LinkedHashMap<>();
      engine
          .settings()
          .seeds()
          .forEach(
              seed ->
                  runs.put(
                      seed, threads.submit(() -> mismatch(engine, SpecGenerator.generate(seed)))));
      runs.forEach(
          (seed, run) -> Waiting.result(run).ifPresent(reason -> mismatches.put(seed, reason)));
    } finally {
      threads.shutdownNow();
    }
    if (!mismatches.isEmpty()) {
      long seed = mismatches.firstKey();
      long start = System.nanoTime();
      TopologySpec shrunk =
          SpecShrinker.shrink(
              SpecGenerator.generate(seed),
              candidate -> mismatch(engine, candidate).isPresent(),
              () -> System.nanoTime() - start < SHRINKING_TIME.toNanos());
      throw new AssertionError(
          "Seeds %s do not run as on Storm.%nSeed %d: %s%nShrunk, it is:%n%s"
              .formatted(mismatches.keySet(), seed, mismatches.get(seed), shrunk));
    }
  }

  /**
   * Returns how the engine's run differs from Storm's, if it does. On Storm itself this compares
   * two runs, which shows that {@link TraceChecker} demands nothing random.
   */
  private static Optional<String> mismatch(EngineUnderTest engine, TopologySpec spec) {
    var topology = new RandomTopology(spec);
    // This is outside the try, because a failure on Storm is no mismatch to shrink.
    Trace storm = engine.oracle().observe(topology);
    try {
      TraceChecker.check(spec, engine.run(topology), storm);
      return Optional.empty();
    } catch (AssertionError e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }
}
