import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/**
 * Replaces the tar file that the argument names with a gzip file, without compressing it. The
 * archive is nearly all jars, which are compressed already: a second pass would save a tenth and
 * slow down every build. The assembly plugin has no setting for the level.
 */
public final class Gzip {
  private Gzip() {}

  public static void main(String[] args) throws IOException {
    Path tar = Path.of(args[0]);
    try (InputStream in = Files.newInputStream(tar);
        OutputStream out = new StoringStream(Files.newOutputStream(Path.of(tar + ".gz")))) {
      in.transferTo(out);
    }
    Files.delete(tar);
  }

  private static final class StoringStream extends GZIPOutputStream {
    StoringStream(OutputStream out) throws IOException {
      super(out, 1 << 16);
      def.setLevel(Deflater.NO_COMPRESSION);
    }
  }
}
