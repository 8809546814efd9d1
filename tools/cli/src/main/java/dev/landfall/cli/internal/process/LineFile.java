package dev.landfall.cli.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.cli.internal.report.Printable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** A small file of the user's that has one entry on each line. */
public final class LineFile {
  private static final int MAX_BYTES = 1 << 20;

  /** A line that is neither empty nor a comment, without the white space around it. */
  public record Line(Path file, int number, String text) {
    /** {@code problem} goes on from "line 3," and ends with the remedy. */
    public CommandException refusal(String problem) {
      return CommandException.usage(
          Printable.of("%s, line %d, %s".formatted(file, number, problem)));
    }
  }

  private LineFile() {}

  public static List<Line> read(Path file) {
    List<String> lines;
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw CommandException.usage(
            file + " has over 1 MB. Name a text file with one entry on each line.");
      }
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      if (text.contains("\0")) {
        throw new CharacterCodingException();
      }
      lines =
          text.replaceFirst("^\uFEFF", "")
              .replace('\u00A0', ' ')
              .lines()
              .map(String::strip)
              .toList();
    } catch (CharacterCodingException e) {
      throw CommandException.usage(file + " is not UTF-8 text. Save it as UTF-8.");
    } catch (IOException e) {
      throw CommandException.usage(
          "%s cannot be read (%s). Check its path and its permissions.".formatted(file, e));
    }
    return IntStream.range(0, lines.size())
        .mapToObj(index -> new Line(file, index + 1, lines.get(index)))
        .filter(line -> !line.text.isEmpty() && !line.text.startsWith("#"))
        .toList();
  }
}
