/** The entry point of {@code landfall conformance}. Nothing at or below here is public API. */
@NullMarked
package dev.landfall.conformance.internal;

import org.jspecify.annotations.NullMarked;
