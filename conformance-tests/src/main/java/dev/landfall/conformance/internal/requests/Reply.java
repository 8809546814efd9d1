package dev.landfall.conformance.internal.requests;

import java.io.Serializable;
import java.util.List;

/**
 * What came of a {@link Request}.
 *
 * @param text the result, or the messages of what was thrown
 * @param thrown the types of the exception and its causes, outermost first; empty on success
 */
public record Reply(String text, List<String> thrown) implements Serializable {}
