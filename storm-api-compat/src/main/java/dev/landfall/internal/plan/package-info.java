/**
 * Turns a submitted topology into a {@link Plan}: all that Nimbus and its scheduler would decide. A
 * runner sees only the plan.
 */
@NullMarked
package dev.landfall.internal.plan;

import org.jspecify.annotations.NullMarked;
