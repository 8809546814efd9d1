package dev.landfall.cli.internal.cluster;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Keeps the Jackson of a Beam job from looking for modules.
 *
 * <p>Beam registers each module that its class loader can find, and a job's loader also finds those
 * on Flink's class path, where Hadoop puts some. They extend the classes of another Jackson, so
 * Beam would fail with "not a subtype". Landfall's pipelines need no module.
 */
final class JacksonPatch {
  private static final String MAPPER = "com/fasterxml/jackson/databind/ObjectMapper.class";

  private JacksonPatch() {}

  /** Writes a copy of the jar {@code databind} in which one class is changed. */
  static void write(Path databind, Path target) throws IOException {
    Files.write(target, Files.readAllBytes(databind));
    try (FileSystem jar = FileSystems.newFileSystem(target)) {
      ClassNode mapper = new ClassNode();
      new ClassReader(Files.readAllBytes(jar.getPath(MAPPER))).accept(mapper, 0);
      mapper.methods.replaceAll(
          method -> method.name.equals("findModules") ? returningEmptyList(method) : method);
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      mapper.accept(writer);
      Files.write(jar.getPath(MAPPER), writer.toByteArray());
    }
  }

  private static MethodNode returningEmptyList(MethodNode original) {
    MethodNode method =
        new MethodNode(original.access, original.name, original.desc, original.signature, null);
    method.instructions.add(
        new MethodInsnNode(
            Opcodes.INVOKESTATIC, "java/util/Collections", "emptyList", "()Ljava/util/List;"));
    method.instructions.add(new InsnNode(Opcodes.ARETURN));
    return method;
  }
}
