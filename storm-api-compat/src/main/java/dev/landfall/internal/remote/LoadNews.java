package dev.landfall.internal.remote;

import dev.landfall.internal.routing.Load;
import java.io.Serializable;
import java.util.Map;

/** The loads of all tasks, by task, which the {@link Desk} passes on to each {@link Post}. */
public record LoadNews(Map<Integer, Load> loads) implements Serializable {}
