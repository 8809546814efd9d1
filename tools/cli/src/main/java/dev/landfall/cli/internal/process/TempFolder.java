package dev.landfall.cli.internal.process;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Recognizes the failures that come from a full, missing or unwritable temporary folder. */
public final class TempFolder {
  public static final long MEGABYTE = 1 << 20;

  private static final String FULL = "is full";

  /** Below this many free bytes, the folder counts as full. */
  private static final long NO_ROOM = 64 << 10;

  /** The operating system's words for a full disk, in an English locale, and Landfall's own. */
  private static final Pattern NO_SPACE =
      Pattern.compile(
          "No space left on device|[Qq]uota exceeded|The temporary folder .* " + FULL + "\\.");

  /**
   * The classes that write only to the temporary folder, or else explain their own failures. The
   * user's code may write anywhere, so its failures keep their stack traces.
   */
  private static final Pattern OWN_CODE =
      Pattern.compile(
          "dev\\.landfall\\.(internal|cli|cluster|flink|beam|rpc)\\..*"
              + "|org\\.apache\\.(flink|beam|storm\\.shade\\.org\\.apache\\.zookeeper)\\..*");

  /** The temporary folder cannot be used. The message is for the user. */
  private static final class Unusable extends IOException {
    private static final long serialVersionUID = 1L;

    Unusable(String fault) {
      super(describe(fault));
    }
  }

  private TempFolder() {}

  public static Path path() {
    return Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
  }

  /**
   * Throws unless the folder is writable and has that much room. Call it before work that would
   * hide such a failure, or print its own stack trace for it.
   */
  public static void requireRoom(long bytes) throws IOException {
    Optional<String> fault = accessFault();
    if (fault.isPresent()) {
      throw new Unusable(fault.get());
    }
    if (hasLessThan(bytes)) {
      throw full();
    }
  }

  /** Whether the folder has run out of room. */
  public static boolean isFull() {
    return hasLessThan(NO_ROOM);
  }

  /** Whether a line of another process's log tells of a full disk. */
  public static boolean isReportedFull(String line) {
    return NO_SPACE.matcher(line).find();
  }

  /** Returns the exception that ends a command with the message for a full folder. */
  public static IOException full() {
    return new Unusable(FULL);
  }

  /**
   * Prints a message and returns true if the temporary folder has caused that failure. The caller
   * must then end the command. The command's temporary files are removed first, as standard error
   * may be redirected to the same disk.
   */
  public static boolean printIfCauseOf(Throwable thrown) {
    Optional<String> message = explain(thrown);
    if (message.isPresent()) {
      ScratchFolder.remove();
      CommandException.failure(message.get()).print();
    }
    return message.isPresent();
  }

  /** Returns the message for the user, if the folder has caused that failure. */
  public static Optional<String> explain(Throwable thrown) {
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Queue<Throwable> unread = new ArrayDeque<>(List.of(thrown));
    for (Throwable each = unread.poll(); each != null; each = unread.poll()) {
      if (each instanceof Unusable) {
        return Optional.ofNullable(each.getMessage());
      }
      if (isOwnFileFailure(each)) {
        Optional<String> fault = faultBehind(each);
        if (fault.isPresent()) {
          return fault.map(TempFolder::describe);
        }
      }
      Stream.concat(Stream.ofNullable(each.getCause()), Stream.of(each.getSuppressed()))
          .filter(seen::add)
          .forEach(unread::add);
    }
    return Optional.empty();
  }

  private static Optional<String> faultBehind(Throwable failure) {
    String message = String.valueOf(failure.getMessage());
    if (isReportedFull(message)) {
      return Optional.of(FULL);
    }
    boolean isAboutTheFolder =
        (failure instanceof FileSystemException || failure instanceof FileNotFoundException)
            && message.contains(Path.of(System.getProperty("java.io.tmpdir")).toString());
    Optional<String> fault = isAboutTheFolder ? accessFault() : Optional.empty();
    // A failed write names no file, and in another locale its message has other words.
    boolean isWrite = isAboutTheFolder || failure.getClass() == IOException.class;
    return fault.or(() -> isWrite && isFull() ? Optional.of(FULL) : Optional.empty());
  }

  /**
   * Whether Landfall or an engine failed to use a file. Only the innermost cause counts, since they
   * also wrap the failures of the user's code.
   */
  private static boolean isOwnFileFailure(Throwable thrown) {
    // Flink reports a task's failure as a copy of that class, with the same message and frames.
    boolean mayBeAboutFiles =
        thrown instanceof IOException
            || thrown.getClass().getName().equals("org.apache.flink.util.SerializedThrowable");
    return mayBeAboutFiles
        && thrown.getCause() == null
        && Stream.of(thrown.getStackTrace())
            .filter(frame -> frame.getModuleName() == null)
            .limit(1)
            .anyMatch(frame -> OWN_CODE.matcher(frame.getClassName()).matches());
  }

  private static Optional<String> accessFault() {
    if (!Files.isDirectory(path())) {
      return Optional.of(Files.exists(path()) ? "is not a folder" : "does not exist");
    }
    return Files.isWritable(path()) ? Optional.empty() : Optional.of("is not writable");
  }

  /** Some file systems do not tell their size. */
  private static boolean hasLessThan(long bytes) {
    return path().toFile().getTotalSpace() > 0 && path().toFile().getUsableSpace() < bytes;
  }

  private static String describe(String fault) {
    return "The temporary folder %s %s. %s, or name another with STORM_JAR_JVM_OPTS=-Djava.io.tmpdir=FOLDER."
        .formatted(path(), fault, fault.equals(FULL) ? "Make room there" : "Correct that");
  }
}
