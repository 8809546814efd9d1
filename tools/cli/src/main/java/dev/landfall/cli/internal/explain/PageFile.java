package dev.landfall.cli.internal.explain;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.program.CapturedMain;
import dev.landfall.cli.internal.program.TopologyOptions;
import dev.landfall.cli.internal.program.UserProgram;
import dev.landfall.cli.internal.report.Printable;
import dev.landfall.internal.launch.LaunchedTopology;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The file of {@code --html}. It is written once, however many threads end the run. */
public final class PageFile {
  private final Path path;
  private @Nullable Boolean isWritten;

  private PageFile(Path path) {
    this.path = path;
  }

  /** Refuses a file that cannot be written, and leaves any other as it is. */
  public static PageFile check(Path path, TopologyOptions program) {
    try {
      if (program.names(path)) {
        throw CommandException.usage(problem(path, "it is one of the topology's jars"));
      }
      boolean exists = Files.exists(path);
      if (exists && !Files.isRegularFile(path)) {
        throw CommandException.usage(
            problem(path, Files.isDirectory(path) ? "it is a folder" : "it is not a plain file"));
      }
      Files.newByteChannel(path, CREATE, WRITE).close();
      if (!exists) {
        Files.delete(path.toRealPath());
      }
    } catch (IOException e) {
      throw CommandException.usage(problem(path, reason(e)));
    }
    return new PageFile(path);
  }

  /** Writes the page with what has happened in a run. Returns false after printing why not. */
  public synchronized boolean writeRun(
      UserProgram program, String engine, List<LaunchedTopology> launches) {
    if (isWritten == null) {
      isWritten = false;
      isWritten =
          save(launches.stream().map(each -> PageSection.of(program, engine, each)).toList());
    }
    return isWritten;
  }

  boolean write(CapturedMain captured, List<Explanation> topologies) {
    return save(topologies.stream().map(each -> PageSection.of(captured, each)).toList());
  }

  private boolean save(List<PageSection> sections) {
    try {
      return save(HtmlPage.of(sections));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns false after printing why not. */
  public boolean save(String html) {
    try {
      Files.writeString(path, html);
    } catch (IOException e) {
      CommandException.failure(problem(path, reason(e))).print();
      return false;
    }
    System.err.println("landfall: wrote " + Printable.of(path.toString()));
    return true;
  }

  private static String problem(Path path, String reason) {
    return Printable.of(
        "Cannot write the page to %s: %s. Give --html another file."
            .formatted(path.toAbsolutePath(), reason));
  }

  private static String reason(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "its folder does not exist";
    }
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    return String.valueOf(
        e instanceof FileSystemException named ? named.getReason() : e.getMessage());
  }
}
