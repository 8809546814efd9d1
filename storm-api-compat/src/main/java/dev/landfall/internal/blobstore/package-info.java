/** Storm's blob store on a plain file system, and the copies of its blobs that a worker gets. */
@NullMarked
package dev.landfall.internal.blobstore;

import org.jspecify.annotations.NullMarked;
