package dev.landfall.beam.internal.pipeline;

import dev.landfall.internal.plan.ExecutorSpec;
import java.util.function.BiFunction;

/**
 * What the pipeline must know of its runner.
 *
 * @param isEmbedded whether the whole pipeline runs in this JVM
 * @param isInLockstep whether it is the DirectRunner, which passes output on only at the end of a
 *     bundle. Other runners leave a source alone for long once it had nothing
 * @param keys gives a task of an executor its key
 */
public record Placement(
    boolean isEmbedded, boolean isInLockstep, BiFunction<ExecutorSpec, Integer, TaskKey> keys) {}
