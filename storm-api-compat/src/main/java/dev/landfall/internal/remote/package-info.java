/**
 * What the command hands to a cluster's client, across class loaders: the {@link RemoteCluster}
 * interface, and the {@link PackagedTopology} in a job's jar.
 */
@NullMarked
package dev.landfall.internal.remote;

import org.jspecify.annotations.NullMarked;
