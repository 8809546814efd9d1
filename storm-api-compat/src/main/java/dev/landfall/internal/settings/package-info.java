/** What becomes of each of Storm's settings. Start at {@link Settings}. */
@NullMarked
package dev.landfall.internal.settings;

import org.jspecify.annotations.NullMarked;
