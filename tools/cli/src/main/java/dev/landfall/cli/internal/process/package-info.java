/** What every command needs of its process: output, class path, temporary files and exit status. */
@NullMarked
package dev.landfall.cli.internal.process;

import org.jspecify.annotations.NullMarked;
