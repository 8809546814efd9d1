/**
 * What passes between a TaskManager and its worker processes, over Unix domain sockets and shared
 * memory.
 */
@NullMarked
package dev.landfall.internal.link;

import org.jspecify.annotations.NullMarked;
