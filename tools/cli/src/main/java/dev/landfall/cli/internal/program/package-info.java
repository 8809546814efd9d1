/**
 * The user's program: its jars, its settings and its {@code main}, and what to say when one of them
 * is wrong. Start at {@link TopologyOptions}.
 */
@NullMarked
package dev.landfall.cli.internal.program;

import org.jspecify.annotations.NullMarked;
