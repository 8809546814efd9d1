/**
 * Follows values through a component's bytecode, to tell what it keeps in memory and which types it
 * emits. The results are estimates: a library's method is judged by its name.
 */
@NullMarked
package dev.landfall.cli.internal.dataflow;

import org.jspecify.annotations.NullMarked;
