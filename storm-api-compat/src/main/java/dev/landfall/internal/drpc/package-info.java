/** DRPC within one JVM. */
@NullMarked
package dev.landfall.internal.drpc;

import org.jspecify.annotations.NullMarked;
