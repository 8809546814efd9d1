/** The operator and the checkpoints in which a cluster job keeps Storm's state. */
@NullMarked
package dev.landfall.cluster.internal.state;

import org.jspecify.annotations.NullMarked;
