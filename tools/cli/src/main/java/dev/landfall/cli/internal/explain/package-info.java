/**
 * {@code landfall explain}, and the page that {@code local} writes too. Start at {@link
 * Explanation}, which {@link ExplanationText}, {@link ExplanationJson} and {@link HtmlPage}
 * present.
 */
@NullMarked
package dev.landfall.cli.internal.explain;

import org.jspecify.annotations.NullMarked;
