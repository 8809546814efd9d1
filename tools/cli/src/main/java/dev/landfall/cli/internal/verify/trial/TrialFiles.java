package dev.landfall.cli.internal.verify.trial;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The two files in a trial's private folder by which the command and that JVM talk. */
public record TrialFiles(Path folder) {
  /** The system property that names the folder. */
  public static final String PROPERTY = "landfall.verify.folder";

  public void write(Trial trial) throws IOException {
    write("trial", trial);
  }

  void write(TrialOutcome outcome) throws IOException {
    write("outcome", outcome);
  }

  Trial trial() throws IOException {
    return read("trial", Trial.class);
  }

  /** Is empty if the JVM ended before the trial did. */
  public Optional<TrialOutcome> outcome() throws IOException {
    return Files.exists(folder.resolve("outcome"))
        ? Optional.of(read("outcome", TrialOutcome.class))
        : Optional.empty();
  }

  private void write(String name, Serializable content) throws IOException {
    Path partial = folder.resolve(name + ".partial");
    try (var out =
        new ObjectOutputStream(new BufferedOutputStream(Files.newOutputStream(partial)))) {
      out.writeObject(content);
    }
    Files.move(partial, folder.resolve(name));
  }

  private <T> T read(String name, Class<T> type) throws IOException {
    try (var in =
        new ObjectInputStream(
            new BufferedInputStream(Files.newInputStream(folder.resolve(name))))) {
      return type.cast(in.readObject());
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }
}
