/** What {@code Testing} and its companions do. */
@NullMarked
package dev.landfall.localcluster.internal;

import org.jspecify.annotations.NullMarked;
