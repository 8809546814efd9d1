package dev.landfall.cli.internal.oldjars;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Finds classes by internal name as the JVM will: first in the runtime, which is Java, Storm and
 * Landfall, and then in the user's jars.
 */
final class ClassIndex {
  private final UserJars jars;

  /** Finds what the system class path has before the user's jars join it. It loads nothing. */
  private final ClassLoader beforeJars;

  private final Map<String, Optional<ClassNode>> runtime = new HashMap<>();
  private final Map<String, Optional<ClassNode>> users = new HashMap<>();

  ClassIndex(UserJars jars) throws IOException {
    this.jars = jars;
    List<URL> entries = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      entries.add(new File(entry).toURI().toURL());
    }
    beforeJars =
        new URLClassLoader(entries.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }

  /**
   * Returns empty for bytes that are no class, or a class too new for ASM. The JVM may still load
   * the latter.
   */
  static Optional<ClassNode> parse(byte[] bytes, int options) {
    if (ClassFiles.isDamaged(bytes)) {
      return Optional.empty();
    }
    try {
      ClassNode node = new ClassNode();
      new ClassReader(bytes).accept(node, options);
      return Optional.of(node);
    } catch (RuntimeException e) {
      return Optional.empty();
    }
  }

  /** Lets a rewritten class stand for the one in the jar. The first of a name wins. */
  void replace(ClassNode rewritten) {
    users.putIfAbsent(rewritten.name, Optional.of(rewritten));
  }

  /** Says that staging leaves a class out. */
  void drop(String name) {
    users.put(name, Optional.empty());
  }

  Optional<ClassNode> ofRuntime(String name) {
    return runtime.computeIfAbsent(
        name,
        unused -> {
          URL url = beforeJars.getResource(name + ".class");
          if (url == null) {
            return Optional.empty();
          }
          try (InputStream in = url.openStream()) {
            return parse(in.readAllBytes(), ClassReader.SKIP_CODE);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  Optional<ClassNode> ofUser(String name) {
    return users.computeIfAbsent(
        name,
        unused ->
            jars.read(name + ".class").flatMap(bytes -> parse(bytes, ClassReader.SKIP_DEBUG)));
  }

  /** Whether the file that the JVM would load for that class is no class file. */
  boolean isDamaged(String name) {
    return find(name).isEmpty()
        && jars.read(name + ".class").filter(ClassFiles::isDamaged).isPresent();
  }

  Optional<ClassNode> find(String name) {
    return ofRuntime(name).or(() -> ofUser(name));
  }

  /** Returns a class, its superclasses and then its interfaces, as far as they can be found. */
  List<ClassNode> hierarchy(String name) {
    Set<ClassNode> all = new LinkedHashSet<>();
    for (Optional<ClassNode> each = find(name); each.isPresent() && all.add(each.get()); ) {
      each = Optional.ofNullable(each.get().superName).flatMap(this::find);
    }
    List<ClassNode> ordered = new ArrayList<>(all);
    for (int i = 0; i < ordered.size(); i++) {
      ordered
          .get(i)
          .interfaces
          .forEach(each -> find(each).filter(all::add).ifPresent(ordered::add));
    }
    return ordered;
  }

  boolean isSubtype(String name, String of) {
    return hierarchy(name).stream().anyMatch(each -> each.name.equals(of));
  }

  /** Returns the methods of that name that a call on {@code owner} could mean. */
  Stream<MethodNode> methods(String owner, String name) {
    return hierarchy(owner).stream()
        .limit(name.equals("<init>") ? 1 : Long.MAX_VALUE)
        .flatMap(each -> each.methods.stream())
        .filter(method -> method.name.equals(name));
  }

  boolean links(MethodInsnNode call) {
    return methods(call.owner, call.name)
        .anyMatch(
            method -> method.desc.equals(call.desc) && (method.access & Opcodes.ACC_PRIVATE) == 0);
  }

  boolean links(FieldInsnNode access) {
    return hierarchy(access.owner).stream().anyMatch(type -> declares(type, access));
  }

  static boolean declares(ClassNode type, FieldInsnNode access) {
    return type.fields.stream()
        .anyMatch(field -> field.name.equals(access.name) && field.desc.equals(access.desc));
  }

  static Optional<MethodNode> declared(ClassNode type, String name, String descriptor) {
    return type.methods.stream()
        .filter(method -> method.name.equals(name) && method.desc.equals(descriptor))
        .findFirst();
  }

  static String dotted(String internalName) {
    return internalName.replace('/', '.');
  }
}
