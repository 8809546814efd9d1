/**
 * Stands in for Nimbus and ZooKeeper in this JVM, as Storm's local mode does. Start at {@link
 * LocalMode}.
 */
@NullMarked
package dev.landfall.internal.nimbus;

import org.jspecify.annotations.NullMarked;
