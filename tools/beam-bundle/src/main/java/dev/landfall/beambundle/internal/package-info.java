/**
 * Stand in for Snappy's streams, with which Beam packs its functions. Snappy has native code, and
 * so cannot be relocated out of the way of a user's copy.
 */
@NullMarked
package dev.landfall.beambundle.internal;

import org.jspecify.annotations.NullMarked;
