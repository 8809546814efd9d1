package dev.landfall.cli.internal.oldjars;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import dev.landfall.internal.oldstorm.OldAssigningEmitter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;

/** One pass over the user's jars, which works out the {@link JarChanges} to each. */
final class JarRewriter {
  private static final List<String> STORM_MARKS = List.of("storm/", ".storm.", "storm.trident.");
  private static final List<String> OTHER_MARKS =
      List.of("thrift7/", "esotericsoftware/", NameRewriter.JSON_SIMPLE);

  private static final Pattern OLD_POM =
      Pattern.compile(
          "(<artifactId>storm-core</artifactId>\\s*<version>|<storm[.-]?\\w*\\.version>)\\s*[01]\\.");

  private static final long LARGEST_CHECKED_BYTES = 1 << 20;

  private static final class Candidate {
    final JarChanges jar;
    final String entry;
    ClassNode type;
    boolean hasChanged;

    Candidate(JarChanges jar, String entry, ClassNode type) {
      this.jar = jar;
      this.entry = entry;
      this.type = type;
    }

    void replace(UnaryOperator<ClassNode> step) {
      ClassNode result = step.apply(type);
      hasChanged |= result != type;
      type = result;
    }

    void change(Predicate<ClassNode> step) {
      hasChanged |= step.test(type);
    }
  }

  final ClassIndex classes;
  final MissingApiRewriter missingApi;

  /** The changes to each jar, in class path order. */
  final Map<Path, JarChanges> changes = new LinkedHashMap<>();

  private final List<Candidate> candidates = new ArrayList<>();
  private final NameRewriter nameRewriter;
  private boolean isOld;
  private volatile boolean hasDamagedClass;

  JarRewriter(UserJars jars, ClassLoader programLoader) throws IOException {
    classes = new ClassIndex(jars);
    missingApi = new MissingApiRewriter(classes);
    nameRewriter =
        new NameRewriter(
            jars.read("resources/storm.js")
                .filter(script -> !new String(script, UTF_8).contains("activate"))
                .isPresent());
    jars.files().forEach((path, jar) -> scan(path, jar, new BundledStorm(jar, programLoader)));
    rewrite();
    for (Candidate each : candidates) {
      if (each.hasChanged) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        each.type.accept(writer);
        each.jar.write(each.entry, writer.toByteArray());
      }
    }
    missingApi.stubs().forEach(changes.values().iterator().next()::write);
  }

  /** Whether the program shows that it was built for a Storm before 2. */
  boolean isOld() {
    return isOld;
  }

  /** Whether a search of a topology's code could find a reason to refuse it. */
  boolean mayRefuse() {
    return hasDamagedClass || missingApi.hasRefused();
  }

  boolean usesJsonSimple() {
    return nameRewriter.sawJsonSimple();
  }

  private void scan(Path path, JarFile jar, BundledStorm storm) {
    JarChanges own = new JarChanges(jar);
    changes.put(path, own);
    isOld |=
        storm.isOld()
            || jar.stream()
                .filter(entry -> entry.getName().matches("META-INF/maven/.*/pom\\.xml"))
                .anyMatch(
                    pom -> OLD_POM.matcher(new String(UserJars.read(jar, pom), UTF_8)).find());
    Map<Boolean, List<JarEntry>> byOwner =
        jar.stream()
            .filter(entry -> !entry.isDirectory())
            .collect(partitioningBy(entry -> storm.owns(entry.getName())));
    for (JarEntry entry : requireNonNull(byOwner.get(true))) {
      own.drop(entry.getName());
      classes.drop(entry.getName().replace(".class", ""));
    }
    requireNonNull(byOwner.get(false)).parallelStream()
        .filter(JarRewriter::isCheckedResource)
        .forEach(entry -> UserJars.unpack(jar, entry, OutputStream.nullOutputStream()));
    candidates.addAll(
        requireNonNull(byOwner.get(false)).parallelStream()
            .filter(entry -> entry.getName().endsWith(".class"))
            .flatMap(
                entry -> {
                  byte[] bytes = UserJars.read(jar, entry);
                  if (ClassFiles.isDamaged(bytes)) {
                    hasDamagedClass = true;
                    return Stream.empty();
                  }
                  return needsCloserLook(new String(bytes, ISO_8859_1))
                      ? ClassIndex.parse(bytes, 0)
                          .map(type -> new Candidate(own, entry.getName(), type))
                          .stream()
                      : Stream.empty();
                })
            .toList());
  }

  /**
   * Whether to verify the entry's checksum. Large files, such as native libraries, would slow each
   * start, so they are checked only if a worker unpacks them.
   */
  private static boolean isCheckedResource(JarEntry entry) {
    return !entry.getName().endsWith(".class")
        && (entry.getSize() <= LARGEST_CHECKED_BYTES || entry.getName().startsWith("resources/"));
  }

  /**
   * Whether a class file may need rewriting, judged by its text. The word Scheme alone does not
   * count, since Thrift's many generated classes have it too.
   */
  private static boolean needsCloserLook(String bytes) {
    return (bytes.contains("storm") && STORM_MARKS.stream().anyMatch(bytes::contains))
        || OTHER_MARKS.stream().anyMatch(bytes::contains)
        || (bytes.contains("Scheme") && bytes.contains("deserialize"));
  }

  private void rewrite() {
    // The runtime's copy of a class wins, so a bundled Kryo never runs.
    candidates.removeIf(each -> classes.ofRuntime(each.type.name).isPresent());
    candidates.forEach(each -> each.replace(nameRewriter::apply));
    if (candidates.stream().anyMatch(each -> ThriftClientRewriter.areOldIn(each.type))) {
      isOld = true;
      candidates.forEach(each -> each.replace(ThriftClientRewriter::widen));
    }
    // A class's variants for newer Javas are rewritten too, but calls link to its base version.
    candidates.stream()
        .filter(each -> !each.entry.startsWith("META-INF/versions/"))
        .forEach(each -> classes.replace(each.type));
    CallbackRewriter callbacks = new CallbackRewriter(classes);
    candidates.forEach(each -> each.change(callbacks::rewrite));
    if (candidates.stream()
        .anyMatch(
            each ->
                each.type.interfaces.contains(Type.getInternalName(OldAssigningEmitter.class)))) {
      candidates.forEach(each -> each.change(CallbackRewriter::rememberCoordinatorData));
    }
    SchemeRewriter schemes = new SchemeRewriter(classes);
    candidates.forEach(each -> each.change(schemes::bridge));
    candidates.forEach(each -> each.change(schemes::rewriteCalls));
    CallRewriter calls = new CallRewriter(classes, nameRewriter.sawStorm0());
    candidates.forEach(each -> each.change(calls::rewrite));
    candidates.forEach(each -> each.change(missingApi::mark));
    isOld |=
        nameRewriter.sawStorm0()
            || calls.sawStorm1()
            || candidates.stream().anyMatch(each -> isComponentForJava7(each.type));
  }

  /** Storm 2 needs Java 8, so a component for an older Java was built for an older Storm. */
  private static boolean isComponentForJava7(ClassNode type) {
    return (type.version & 0xFFFF) < Opcodes.V1_8
        && type.superName != null
        && type.superName.startsWith("org/apache/storm/topology/base/");
  }
}
