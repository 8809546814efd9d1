package dev.landfall.cli.internal.oldjars;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/**
 * Finds damaged class files from their outer structure, which is quick enough for every class of a
 * fat jar.
 */
public final class ClassFiles {
  private static final int MAGIC = 0xCAFEBABE;
  private static final int MAJOR_VERSION_OFFSET = 6;
  private static final int VERSION_OF_RELEASE_0 = 44;

  private ClassFiles() {}

  /** Returns the Java release of a class file version, such as 17 for 61. */
  public static int releaseOf(int version) {
    return (version & 0xFFFF) - VERSION_OF_RELEASE_0;
  }

  /** Returns the names of a jar's damaged classes, and none for a file that is no readable jar. */
  public static List<String> damagedIn(Path path) {
    try (var jar = new JarFile(path.toFile(), false)) {
      return jar.stream()
          // A name with a further dot or a hyphen is no class's, as in __MACOSX/._Main.class.
          .filter(entry -> entry.getName().matches("[^.-]+\\.class"))
          .filter(entry -> isDamaged(UserJars.read(jar, entry)))
          .map(ZipEntry::getName)
          .map(name -> ClassIndex.dotted(name.substring(0, name.indexOf('.'))))
          .toList();
    } catch (IOException | UncheckedIOException e) {
      return List.of();
    }
  }

  /** Whether the bytes are no class, or do not end where their members and attributes end. */
  static boolean isDamaged(byte[] bytes) {
    try {
      // The outline is the same in every version, also in those that are too new for ASM.
      ByteBuffer file = ByteBuffer.wrap(bytes.clone());
      file.putShort(MAJOR_VERSION_OFFSET, (short) Opcodes.V1_8);
      if (file.getInt() != MAGIC) {
        return true;
      }
      file.position(new ClassReader(file.array()).header);
      skip(file, 3 * Short.BYTES); // The access flags, the class and its superclass.
      skip(file, count(file) * Short.BYTES); // The interfaces.
      skipMembers(file); // The fields.
      skipMembers(file); // The methods.
      skipAttributes(file);
      return file.hasRemaining();
    } catch (RuntimeException e) {
      return true;
    }
  }

  private static void skipMembers(ByteBuffer file) {
    for (int left = count(file); left > 0; left--) {
      skip(file, 3 * Short.BYTES); // The access flags, the name and the descriptor.
      skipAttributes(file);
    }
  }

  private static void skipAttributes(ByteBuffer file) {
    for (int left = count(file); left > 0; left--) {
      skip(file, Short.BYTES); // The name.
      skip(file, file.getInt());
    }
  }

  private static int count(ByteBuffer file) {
    return Short.toUnsignedInt(file.getShort());
  }

  private static void skip(ByteBuffer file, int bytes) {
    file.position(file.position() + bytes);
  }
}
