/**
 * Decides which tasks receive a tuple; runners only carry it there. Start at {@link Grouping}, an
 * immutable description. The {@link Router} that it binds may hold state and is not thread safe.
 */
@NullMarked
package dev.landfall.internal.routing;

import org.jspecify.annotations.NullMarked;
