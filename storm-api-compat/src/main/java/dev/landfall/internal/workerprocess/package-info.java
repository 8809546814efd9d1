/** A Storm worker as a JVM of its own, which a TaskManager's supervisor starts. */
@NullMarked
package dev.landfall.internal.workerprocess;

import org.jspecify.annotations.NullMarked;
