/**
 * {@code landfall explain}, and the page that {@code local} writes too. Start at {@link
 * Explanation}, which {@link TextReport}, {@link JsonReport} and {@link Page} present.
 */
@NullMarked
package dev.landfall.cli.internal.explain;

import org.jspecify.annotations.NullMarked;
