/**
 * One word count in three steps. Each step prints the same lines: a task's index, a word, and its
 * count so far.
 */
@NullMarked
package dev.landfall.migration;

import org.jspecify.annotations.NullMarked;
