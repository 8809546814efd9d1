package dev.landfall.beam.internal.pipeline;

import dev.landfall.internal.plan.ExecutorSpec;
import java.util.function.BiFunction;

/**
 * What the pipeline must know of its runner.
 *
 * @param isEmbedded whether the whole pipeline runs in this JVM
 * @param keys gives a task of an executor its key
 */
public record Placement(boolean isEmbedded, BiFunction<ExecutorSpec, Integer, TaskKey> keys) {}
