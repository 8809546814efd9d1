/** What becomes of each of Storm's settings. Start at {@link Settings}. */
@NullMarked
package dev.landfall.cli.internal.settings;

import org.jspecify.annotations.NullMarked;
