/**
 * The commands for a Flink cluster: {@code jar}, {@code package}, {@code list}, {@code kill} and
 * the others that Storm has for a running topology.
 */
@NullMarked
package dev.landfall.cli.internal.cluster;

import org.jspecify.annotations.NullMarked;
