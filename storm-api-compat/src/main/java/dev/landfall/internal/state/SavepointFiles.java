package dev.landfall.internal.state;

import java.util.Map;
import java.util.ServiceLoader;

/**
 * Reads and writes the savepoints of a local run, as a cluster would. It is found through {@link
 * ServiceLoader}.
 */
public interface SavepointFiles {
  /**
   * A topology's whole state.
   *
   * @param tables by {@link StateManifest#keyOf}, each task's {@link StoredEntry}s
   */
  record Content(StateManifest manifest, Map<String, Map<String, byte[]>> tables) {}

  /** Throws {@link SavepointException} for what the user can mend. */
  Content read(String path) throws Exception;

  void write(Content content, String path) throws Exception;
}
