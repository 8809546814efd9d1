/** Storm on Flink, for programs that have their own {@code StreamExecutionEnvironment}. */
@NullMarked
package dev.landfall.flink;

import org.jspecify.annotations.NullMarked;
