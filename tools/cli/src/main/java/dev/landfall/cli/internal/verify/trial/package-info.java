/**
 * One run of the rewritten topologies, in a JVM of its own. All here runs unchanged on Storm and on
 * an engine, so it uses only Storm's API. Start at {@link TrialMain}.
 */
@NullMarked
package dev.landfall.cli.internal.verify.trial;

import org.jspecify.annotations.NullMarked;
