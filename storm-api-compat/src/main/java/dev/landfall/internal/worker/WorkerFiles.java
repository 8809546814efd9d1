package dev.landfall.internal.worker;

import java.io.IOException;

/** The folders that Storm's contexts show to a worker's tasks. */
public interface WorkerFiles {
  /** Holds the jar's {@code resources}, and is the working directory of multilang subprocesses. */
  String codeDir();

  /** Each multilang subprocess writes a file here, named by its pid. */
  String pidDir();

  Subprocesses findSubprocesses();

  void delete() throws IOException;
}
