/**
 * Starts Flink clusters as processes, for the tests and the benchmarks. Start at {@link
 * dev.landfall.testflink.internal.StandaloneCluster}.
 */
package dev.landfall.testflink.internal;
