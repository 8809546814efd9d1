/** {@code landfall conformance}, which starts the suite of {@code conformance-tests}. */
@NullMarked
package dev.landfall.cli.internal.conformance;

import org.jspecify.annotations.NullMarked;
