/** Speeds up the start of the MiniClusters of {@code landfall local}, under either runner. */
@NullMarked
package dev.landfall.rpc.internal;

import org.jspecify.annotations.NullMarked;
