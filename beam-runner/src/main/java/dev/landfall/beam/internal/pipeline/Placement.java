package dev.landfall.beam.internal.pipeline;

import dev.landfall.internal.plan.ExecutorSpec;
import java.util.function.BiFunction;

/**
 * What the pipeline must know of its runner.
 *
 * @param isEmbedded whether the whole pipeline runs in this JVM
 * @param sleepsWhenIdle whether the runner leaves a source alone for long once it had nothing
 * @param keys gives a task of an executor its key
 */
public record Placement(
    boolean isEmbedded, boolean sleepsWhenIdle, BiFunction<ExecutorSpec, Integer, TaskKey> keys) {}
