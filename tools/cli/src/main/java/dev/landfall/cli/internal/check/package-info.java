/**
 * {@code landfall check}. Start at {@link TopologyFindings}, which asks one class for each kind of
 * finding.
 */
@NullMarked
package dev.landfall.cli.internal.check;

import org.jspecify.annotations.NullMarked;
