package dev.landfall.cli.internal.verify.recording;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.verify.recording.Recording.Source;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;

/**
 * A line with the format's version, then the recording in gzip, whose checksum shows a cut. Every
 * later release must read each version.
 */
public final class RecordingFile {
  private static final String MAGIC = "landfall recording ";
  private static final String VERSION = "1";
  private static final int MAX_UNPACKED = 2 * Recording.MAX_BYTES;

  private RecordingFile() {}

  /** Refuses a place that cannot be written, or where something other than a recording lies. */
  public static void requireWritable(Path file) throws IOException {
    Path folder = file.resolveSibling(".");
    if (Files.isDirectory(file) || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw CommandException.usage(
          "Cannot write " + file + ". Give --record a file in a folder that you may write to.");
    }
    if (Files.exists(file) && !(Files.isRegularFile(file) && isEmptyOrRecording(file))) {
      throw CommandException.usage(
          file + " exists and is not a recording. Give --record another name, or remove it.");
    }
  }

  /** The file appears whole or not at all, and only its owner may read it. */
  public static void write(Recording recording, Path file) throws IOException {
    Path partial = Files.createTempFile(file.resolveSibling("."), ".recording", null);
    try {
      try (OutputStream raw = Files.newOutputStream(partial)) {
        raw.write((MAGIC + VERSION + "\n").getBytes(ISO_8859_1));
        try (var out = new DataOutputStream(new BufferedOutputStream(new GZIPOutputStream(raw)))) {
          writeBody(recording, out);
        }
      }
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  public static Recording read(Path file) throws IOException {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw CommandException.usage(
          "There is no readable file " + file + ". Give --replay one that --record has written.");
    }
    try (InputStream in = Files.newInputStream(file)) {
      if (!startsAsRecording(in)) {
        throw CommandException.usage(
            file + " is not a Landfall recording. Give --replay a file that --record has written.");
      }
      requireVersion(in, file);
      byte[] body = new GZIPInputStream(in).readNBytes(MAX_UNPACKED);
      if (body.length == MAX_UNPACKED) {
        throw CommandException.usage(
            "%s unpacks to more than %d MB, which --record never writes. Record again."
                .formatted(file, MAX_UNPACKED >> 20));
      }
      return readBody(new DataInputStream(new ByteArrayInputStream(body)));
    } catch (EOFException | ZipException e) {
      throw CommandException.usage(
          file + " is cut short or damaged. Copy it again, as a binary file, or record again.");
    }
  }

  private static boolean isEmptyOrRecording(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return Files.size(file) == 0 || startsAsRecording(in);
    }
  }

  private static boolean startsAsRecording(InputStream in) throws IOException {
    return new String(in.readNBytes(MAGIC.length()), ISO_8859_1).equals(MAGIC);
  }

  private static void requireVersion(InputStream in, Path file) throws IOException {
    StringBuilder version = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < '0' || next > '9' || version.length() > 8) {
        throw new EOFException();
      }
      version.append((char) next);
    }
    if (!VERSION.contentEquals(version)) {
      throw CommandException.usage(
          "%s is a recording of format %s, and this Landfall reads format %s. Use the Landfall that wrote it, or a later one."
              .formatted(file, version, VERSION));
    }
  }

  private static void writeBody(Recording recording, DataOutputStream out) throws IOException {
    out.writeInt(recording.sources().size());
    for (Source source : recording.sources()) {
      writeText(source.name(), out);
      writeText(source.kryoJson(), out);
      out.writeInt(source.spouts().size());
      for (Map.Entry<String, String> spout : source.spouts().entrySet()) {
        writeText(spout.getKey(), out);
        writeText(spout.getValue(), out);
      }
    }
    out.writeInt(recording.emissions().size());
    for (Emission each : recording.emissions()) {
      out.writeInt(each.topology());
      writeText(each.spout(), out);
      out.writeInt(each.taskIndex());
      writeText(each.stream(), out);
      writeText(each.directTo(), out);
      out.writeInt(each.directIndex());
      out.writeBoolean(each.isTracked());
      out.writeLong(each.batch());
      writeBytes(each.values(), out);
    }
  }

  private static Recording readBody(DataInputStream in) throws IOException {
    List<Source> sources = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      Source source = new Source(readText(in), readText(in), new TreeMap<>());
      for (int spouts = in.readInt(); spouts > 0; spouts--) {
        source.spouts().put(readText(in), readText(in));
      }
      sources.add(source);
    }
    List<Emission> emissions = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      emissions.add(
          new Emission(
              in.readInt(),
              readText(in),
              in.readInt(),
              readText(in),
              readText(in),
              in.readInt(),
              in.readBoolean(),
              in.readLong(),
              readBytes(in)));
    }
    return new Recording(sources, emissions);
  }

  private static void writeText(String text, DataOutputStream out) throws IOException {
    writeBytes(text.getBytes(UTF_8), out);
  }

  private static void writeBytes(byte[] bytes, DataOutputStream out) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static String readText(DataInputStream in) throws IOException {
    return new String(readBytes(in), UTF_8);
  }

  private static byte[] readBytes(DataInputStream in) throws IOException {
    int length = in.readInt();
    if (length < 0 || length > in.available()) {
      throw new EOFException();
    }
    return in.readNBytes(length);
  }
}
