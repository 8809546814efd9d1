/**
 * Nimbus for the topologies of a Flink cluster, over its REST API. Start at {@link ClusterNimbus}.
 */
@NullMarked
package dev.landfall.cluster.internal.client;

import org.jspecify.annotations.NullMarked;
