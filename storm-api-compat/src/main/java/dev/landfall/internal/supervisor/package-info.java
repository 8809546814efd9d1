/**
 * Starts, watches and replaces a job's worker processes within a TaskManager, and links the
 * engine's subtasks to them.
 */
@NullMarked
package dev.landfall.internal.supervisor;

import org.jspecify.annotations.NullMarked;
