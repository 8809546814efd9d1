/** {@code landfall ui}: the live pages, and the read calls of Storm UI's REST API. */
@NullMarked
package dev.landfall.cli.internal.ui;

import org.jspecify.annotations.NullMarked;
