package dev.landfall.internal.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * A worker's class path and settings, as entries of the job's jar. They are nested there, so that
 * the cluster's own processes load none of the user's classes, and the worker none of the engine's.
 *
 * @param jars Storm's, Landfall's and the user's, in the order of the class path
 * @param confFolder holds the files of the submitter's conf folder
 * @param settings the YAML file from which Storm reads the cluster's conf
 */
public record WorkerBundle(List<Path> jars, Path confFolder, Path settings) {
  private static final String PREFIX = "META-INF/landfall/worker/";

  /** Lists the other entries, one on each line, since a class loader cannot. */
  private static final String INDEX = "index";

  private static final String LIB = "lib";
  private static final String CONF = "conf";
  private static final String SETTINGS = "settings.yaml";

  /** {@code confFiles} are by their path within the conf folder. */
  public static void write(
      List<Path> jars, Map<String, Path> confFiles, String settings, ZipOutputStream out)
      throws IOException {
    Map<String, Path> files = new LinkedHashMap<>();
    for (Path jar : jars) {
      // Two jars may have one name, and not every name can stand in a class path.
      files.put(
          LIB
              + "/"
              + files.size()
              + "/"
              + String.valueOf(jar.getFileName()).replaceAll("[^\\w.-]", "_"),
          jar);
    }
    confFiles.forEach((name, file) -> files.put(CONF + "/" + name, file));
    out.setLevel(Deflater.NO_COMPRESSION);
    out.putNextEntry(new ZipEntry(PREFIX + INDEX));
    out.write(String.join("\n", files.keySet()).getBytes(UTF_8));
    out.putNextEntry(new ZipEntry(PREFIX + SETTINGS));
    out.write(settings.getBytes(UTF_8));
    for (Map.Entry<String, Path> file : files.entrySet()) {
      out.putNextEntry(new ZipEntry(PREFIX + file.getKey()));
      Files.copy(file.getValue(), out);
    }
  }

  /** Whether that entry of a job's jar belongs to the bundle. */
  public static boolean holds(String entry) {
    return entry.startsWith(PREFIX);
  }

  /** Copies the bundle from the job's jars into {@code folder}. */
  public static WorkerBundle extract(ClassLoader job, Path folder) throws IOException {
    List<Path> jars = new ArrayList<>();
    for (String name : Files.readAllLines(copy(job, INDEX, folder).toPath())) {
      File file = copy(job, name, folder);
      if (name.startsWith(LIB)) {
        jars.add(file.toPath());
      }
    }
    return new WorkerBundle(
        jars, Files.createDirectories(folder.resolve(CONF)), copy(job, SETTINGS, folder).toPath());
  }

  /** Unlike a path, a {@link File} takes any name in any locale. */
  private static File copy(ClassLoader job, String name, Path folder) throws IOException {
    File file = new File(folder.toFile(), name);
    try (InputStream in = job.getResourceAsStream(PREFIX + name)) {
      if (in == null) {
        throw new NoSuchFileException(
            "The job's jar lacks " + PREFIX + name + ". Make it again with 'landfall package'.");
      }
      var unused = requireNonNull(file.getParentFile()).mkdirs();
      try (OutputStream out = new FileOutputStream(file)) {
        in.transferTo(out);
      }
    }
    return file;
  }
}
