/**
 * Hosts a run's executors in one JVM. Engine code gets its {@link TopologyRuntime} from the {@link
 * RuntimeRegistry}. A {@link HostedRun} outlasts the engine's restarts, and has the shutdown
 * sequence.
 */
@NullMarked
package dev.landfall.internal.runtime;

import org.jspecify.annotations.NullMarked;
