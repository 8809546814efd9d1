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

/** One pass over the user's jars, which works out the {@link Changes} to each. */
final class Rewrite {
  private static final List<String> STORM_MARKS = List.of("storm/", ".storm.", "storm.trident.");
  private static final List<String> OTHER_MARKS =
      List.of("thrift7/", "esotericsoftware/", Renaming.JSON_SIMPLE);

  private static final Pattern OLD_POM =
      Pattern.compile(
          "(<artifactId>storm-core</artifactId>\\s*<version>|<storm[.-]?\\w*\\.version>)\\s*[01]\\.");

  private static final long LARGEST_CHECKED_BYTES = 1 << 20;

  private static final class Candidate {
    final Changes jar;
    final String entry;
    ClassNode type;
    boolean hasChanged;

    Candidate(Changes jar, String entry, ClassNode type) {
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

  final Classes classes;
  final Refusals refusals;

  /** By jar, in class path order. */
  final Map<Path, Changes> changes = new LinkedHashMap<>();

  private final List<Candidate> candidates = new ArrayList<>();
  private final Renaming renaming;
  private boolean isOld;
  private volatile boolean hasDamagedClass;

  Rewrite(Jars jars) throws IOException {
    classes = new Classes(jars);
    refusals = new Refusals(classes);
    renaming =
        new Renaming(
            jars.read("resources/storm.js")
                .filter(script -> !new String(script, UTF_8).contains("activate"))
                .isPresent());
    jars.files().forEach(this::scan);
    mend();
    for (Candidate each : candidates) {
      if (each.hasChanged) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        each.type.accept(writer);
        each.jar.write(each.entry, writer.toByteArray());
      }
    }
    refusals.stubs().forEach(changes.values().iterator().next()::write);
  }

  /** Whether the program shows that it was built for a Storm before 2. */
  boolean isOld() {
    return isOld;
  }

  /** Whether a search of a topology's code could find a reason to refuse it. */
  boolean mayRefuse() {
    return hasDamagedClass || refusals.hasRefused();
  }

  boolean usesJsonSimple() {
    return renaming.sawJsonSimple();
  }

  private void scan(Path path, JarFile jar) {
    Changes own = new Changes(jar);
    changes.put(path, own);
    BundledStorm storm = new BundledStorm(jar);
    isOld |=
        storm.isOld()
            || jar.stream()
                .filter(entry -> entry.getName().matches("META-INF/maven/.*/pom\\.xml"))
                .anyMatch(pom -> OLD_POM.matcher(new String(Jars.read(jar, pom), UTF_8)).find());
    Map<Boolean, List<JarEntry>> byOwner =
        jar.stream()
            .filter(entry -> !entry.isDirectory())
            .collect(partitioningBy(entry -> storm.owns(entry.getName())));
    for (JarEntry entry : requireNonNull(byOwner.get(true))) {
      own.drop(entry.getName());
      classes.drop(entry.getName().replace(".class", ""));
    }
    requireNonNull(byOwner.get(false)).parallelStream()
        .filter(Rewrite::isCheckedResource)
        .forEach(entry -> Jars.unpack(jar, entry, OutputStream.nullOutputStream()));
    candidates.addAll(
        requireNonNull(byOwner.get(false)).parallelStream()
            .filter(entry -> entry.getName().endsWith(".class"))
            .flatMap(
                entry -> {
                  byte[] bytes = Jars.read(jar, entry);
                  if (ClassFiles.isDamaged(bytes)) {
                    hasDamagedClass = true;
                    return Stream.empty();
                  }
                  return needsCloserLook(new String(bytes, ISO_8859_1))
                      ? Classes.parse(bytes, 0)
                          .map(type -> new Candidate(own, entry.getName(), type))
                          .stream()
                      : Stream.empty();
                })
            .toList());
  }

  /** Large files, such as native libraries, would slow each start, unless a worker unpacks them. */
  private static boolean isCheckedResource(JarEntry entry) {
    return !entry.getName().endsWith(".class")
        && (entry.getSize() <= LARGEST_CHECKED_BYTES || entry.getName().startsWith("resources/"));
  }

  /** Thrift's generated classes, which are many and large, have schemes of another kind. */
  private static boolean needsCloserLook(String bytes) {
    return (bytes.contains("storm") && STORM_MARKS.stream().anyMatch(bytes::contains))
        || OTHER_MARKS.stream().anyMatch(bytes::contains)
        || (bytes.contains("Scheme") && bytes.contains("deserialize"));
  }

  private void mend() {
    // The runtime's copy of a class wins, so a bundled Kryo never runs.
    candidates.removeIf(each -> classes.ofRuntime(each.type.name).isPresent());
    candidates.forEach(each -> each.replace(renaming::apply));
    if (candidates.stream().anyMatch(each -> ThriftClients.areOldIn(each.type))) {
      isOld = true;
      candidates.forEach(each -> each.replace(ThriftClients::widen));
    }
    // A class's variants for newer Javas are mended too, but its base version is the one to link.
    candidates.stream()
        .filter(each -> !each.entry.startsWith("META-INF/versions/"))
        .forEach(each -> classes.replace(each.type));
    Callbacks callbacks = new Callbacks(classes);
    candidates.forEach(each -> each.change(callbacks::mend));
    if (candidates.stream()
        .anyMatch(
            each ->
                each.type.interfaces.contains(Type.getInternalName(OldAssigningEmitter.class)))) {
      candidates.forEach(each -> each.change(Callbacks::rememberCoordinatorData));
    }
    Schemes schemes = new Schemes(classes);
    candidates.forEach(each -> each.change(schemes::bridge));
    candidates.forEach(each -> each.change(schemes::mendCalls));
    Calls calls = new Calls(classes, renaming.sawStorm0());
    candidates.forEach(each -> each.change(calls::mend));
    candidates.forEach(each -> each.change(refusals::mark));
    isOld |=
        renaming.sawStorm0()
            || calls.sawStorm1()
            || candidates.stream().anyMatch(each -> isComponentForJava7(each.type));
  }

  /** Storm 2 needs Java 8. */
  private static boolean isComponentForJava7(ClassNode type) {
    return (type.version & 0xFFFF) < Opcodes.V1_8
        && type.superName != null
        && type.superName.startsWith("org/apache/storm/topology/base/");
  }
}
