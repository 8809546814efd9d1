/**
 * Runs each {@link Rule} on each engine. This code runs in the driver, the JVM of the rules' tests,
 * which starts a process for each engine. Start at {@link EngineUnderTest}.
 */
@NullMarked
package dev.landfall.conformance.internal.harness;

import org.jspecify.annotations.NullMarked;
