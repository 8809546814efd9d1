/** The blob store's files, on Flink's file systems. */
@NullMarked
package dev.landfall.cluster.internal.blobstore;

import org.jspecify.annotations.NullMarked;
