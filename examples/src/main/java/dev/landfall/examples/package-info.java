/**
 * Plain Storm topologies, one for each grouping. They know nothing of Landfall, and run on Storm
 * too.
 */
@NullMarked
package dev.landfall.examples;

import org.jspecify.annotations.NullMarked;
