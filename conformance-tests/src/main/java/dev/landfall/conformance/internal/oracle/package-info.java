/** Real Storm in local mode. Only this package needs storm-server, and only the oracle loads it. */
@NullMarked
package dev.landfall.conformance.internal.oracle;

import org.jspecify.annotations.NullMarked;
