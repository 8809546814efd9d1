/**
 * What a program that starts a topology itself sees of Landfall, whatever the engine. Packages
 * named {@code internal} may change in any release.
 */
@NullMarked
package dev.landfall;

import org.jspecify.annotations.NullMarked;
