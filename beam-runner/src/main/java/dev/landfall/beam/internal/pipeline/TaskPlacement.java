package dev.landfall.beam.internal.pipeline;

import dev.landfall.internal.plan.ExecutorSpec;
import java.util.function.BiFunction;

/**
 * What the pipeline must know of its runner.
 *
 * @param isInOneJvm whether the whole pipeline runs in this JVM
 * @param parallelism the number of Flink subtasks that the keys need, or 0 if any will do
 * @param keys gives a task of an executor its key
 */
public record TaskPlacement(
    boolean isInOneJvm, int parallelism, BiFunction<ExecutorSpec, Integer, TaskKey> keys) {}
