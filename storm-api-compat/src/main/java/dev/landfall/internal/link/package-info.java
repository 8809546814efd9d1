/** What passes between a TaskManager and its worker processes, over Unix domain sockets. */
@NullMarked
package dev.landfall.internal.link;

import org.jspecify.annotations.NullMarked;
