package dev.landfall.internal.supervisor;

import dev.landfall.internal.blobstore.BlobRepository;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What a supervisor needs to know of its TaskManager.
 *
 * @param temp where the workers' folders go
 * @param slotMegabytes the managed memory of one slot
 * @param logs the folder whose files Flink lists as the TaskManager's logs, if it has one
 * @param blobs opens the cluster's blob store, or throws why there is none
 */
public record Machine(
    String host,
    Path temp,
    long slotMegabytes,
    Optional<Path> logs,
    Supplier<BlobRepository> blobs) {}
