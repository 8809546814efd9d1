/** What the spouts emitted, and the file that keeps it. */
@NullMarked
package dev.landfall.cli.internal.verify.recording;

import org.jspecify.annotations.NullMarked;
