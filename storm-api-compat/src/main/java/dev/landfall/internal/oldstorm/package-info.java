/**
 * What code from before Storm 2.8 needs at run time. Rewritten classes link against this package by
 * name.
 */
@NullMarked
package dev.landfall.internal.oldstorm;

import org.jspecify.annotations.NullMarked;
