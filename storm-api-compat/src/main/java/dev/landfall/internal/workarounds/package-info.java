/**
 * What Storm's own classes need in a JVM that outlives their topology. Each class here depends on
 * an internal detail of Storm or of the JDK, and says which.
 */
@NullMarked
package dev.landfall.internal.workarounds;

import org.jspecify.annotations.NullMarked;
