/** A service for the embedded Flink of {@code landfall local}, under either runner. */
@NullMarked
package dev.landfall.rpc.internal;

import org.jspecify.annotations.NullMarked;
