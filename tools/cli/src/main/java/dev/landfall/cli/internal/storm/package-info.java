/** Reads from the Storm cluster that the user is leaving. Nothing here changes it. */
@NullMarked
package dev.landfall.cli.internal.storm;

import org.jspecify.annotations.NullMarked;
