/** What the executors of one Storm worker share: conf, contexts, hooks, resources and metrics. */
@NullMarked
package dev.landfall.internal.worker;

import org.jspecify.annotations.NullMarked;
