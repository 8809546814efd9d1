package dev.landfall.internal.supervisor;

import java.nio.file.Path;

/**
 * What a supervisor needs to know of its TaskManager.
 *
 * @param temp where the workers' folders go
 * @param slotMegabytes the managed memory of one slot
 */
public record Machine(String host, Path temp, long slotMegabytes) {}
