package dev.landfall.cli.internal.dataflow;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/**
 * One value of one emit.
 *
 * @param stream is empty if the code does not show it
 * @param position is empty if the emit passes on all the input's values
 * @param classes those that the value is declared to have
 * @param inputFields the names or indexes of the input's values that it may be
 */
public record EmittedValue(
    Optional<String> stream, OptionalInt position, Set<String> classes, Set<Object> inputFields) {}
