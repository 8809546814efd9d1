import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.util.Comparator.comparing;
import static java.util.Comparator.reverseOrder;
import static java.util.stream.Collectors.groupingBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.Element;
import org.w3c.dom.Node;

/**
 * Writes {@code target/licenses} for the archive: a list of the bundled libraries with the licences
 * that their POMs declare, and the licence and notice files of each library's jar.
 *
 * <p>The build runs this file in the folder {@code dist}, with Maven's local repository as the
 * argument. It downloads nothing, and fails if it cannot name the licence of a library.
 */
public final class Licenses {
  private static final Path OUTPUT = Path.of("target/licenses");
  private static final Pattern LEGAL_FILE =
      Pattern.compile("(?i)licen[cs]e|notice|copying|copyright|^about\\.html$");

  private static final String INTRODUCTION =
      """
      Libraries in this archive

      Each entry gives a library's jar, where the archive has it, and the licences that its POM
      declares. "Files" names the folder beside this list that holds the licence and notice files
      of that jar, as its makers wrote them. Where a jar has no such file, see the licence's
      address. Some jars repackage other libraries, which have no entries of their own here: see
      the files of the jar that holds them.
      """;

  /** The jars and POMs of Maven's local repository, by file name. */
  private final Map<String, List<Path>> repository;

  /** The places in the archive that hold each library, by its jar in the repository. */
  private final Map<Path, Set<String>> places =
      new TreeMap<>(comparing(Path::getFileName).thenComparing(jar -> jar));

  private Licenses(Path repositoryRoot) throws IOException {
    try (Stream<Path> files = Files.walk(repositoryRoot.toRealPath())) {
      repository =
          files
              .filter(file -> nameOf(file).endsWith(".jar") || nameOf(file).endsWith(".pom"))
              .collect(groupingBy(Licenses::nameOf));
    }
  }

  public static void main(String[] args) throws Exception {
    Licenses licenses = new Licenses(Path.of(args[0]));
    licenses.findInstalledLibraries();
    licenses.write();
  }

  /** The installation's descriptor copies each module's libraries as one file set. */
  private void findInstalledLibraries() throws Exception {
    for (Element fileSet : elements(parse(Path.of("src/assembly/home.xml")), "fileSets/fileSet")) {
      try (Stream<Path> files = Files.list(Path.of(text(fileSet, "directory")))) {
        for (Path jar : files.filter(Licenses::isLibrary).toList()) {
          add(jar, text(fileSet, "outputDirectory"));
        }
      }
    }
  }

  /** Not every jar states its coordinates, so a jar is found again by its name and content. */
  private void add(Path jar, String place) throws IOException {
    for (Path original : repository.getOrDefault(nameOf(jar), List.of())) {
      if (Files.mismatch(jar, original) == -1) {
        places.computeIfAbsent(original, unused -> new TreeSet<>()).add(place);
        return;
      }
    }
    throw new IllegalStateException(
        jar + " is not in Maven's local repository, so its licence is unknown. Run mvn clean.");
  }

  private void write() throws Exception {
    if (Files.exists(OUTPUT)) {
      try (Stream<Path> files = Files.walk(OUTPUT)) {
        for (Path file : files.sorted(reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
    StringBuilder list = new StringBuilder(INTRODUCTION);
    for (Map.Entry<Path, Set<String>> library : places.entrySet()) {
      Path jar = library.getKey();
      Path folder = OUTPUT.resolve(nameOf(jar).replaceFirst("\\.jar$", ""));
      copyLegalFiles(jar, folder);
      list.append('\n').append(nameOf(jar)).append('\n');
      append(list, "In", library.getValue());
      append(list, "Licence", licensesIn(pomOf(jar)));
      append(list, "Files", List.of(Files.exists(folder) ? nameOf(folder) : "none in the jar"));
    }
    Files.writeString(Files.createDirectories(OUTPUT).resolve("THIRD-PARTY.txt"), list);
  }

  private static void append(StringBuilder list, String label, Collection<String> values) {
    values.forEach(value -> list.append("  %-9s%s\n".formatted(label + ":", value)));
  }

  private static Path pomOf(Path jar) {
    Path version = jar.getParent();
    return version.resolve(nameOf(version.getParent()) + "-" + nameOf(version) + ".pom");
  }

  /** Returns the names and addresses of the licences that a POM declares or inherits. */
  private List<String> licensesIn(Path pom) throws Exception {
    Element project = parse(pom);
    List<String> licenses =
        elements(project, "licenses/license").stream()
            .map(license -> (text(license, "name") + "  " + text(license, "url")).strip())
            .filter(license -> !license.isEmpty())
            .toList();
    if (!licenses.isEmpty()) {
      return licenses;
    }
    String group = text(project, "parent/groupId").replace('.', '/');
    String artifact = text(project, "parent/artifactId");
    String version = text(project, "parent/version");
    String name = artifact + "-" + version + ".pom";
    for (Path parent : repository.getOrDefault(name, List.of())) {
      if (parent.endsWith(Path.of(group, artifact, version, name))) {
        return licensesIn(parent);
      }
    }
    throw new IllegalStateException(pom + " declares no licence, and inherits none.");
  }

  private static void copyLegalFiles(Path jar, Path folder) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (var entries = zip.entries(); entries.hasMoreElements(); ) {
        ZipEntry entry = entries.nextElement();
        if (entry.getName().endsWith(".jar")) {
          // Flink keeps its RPC system as a jar within a jar.
          try (var inner = new ZipInputStream(zip.getInputStream(entry))) {
            for (ZipEntry each = inner.getNextEntry(); each != null; each = inner.getNextEntry()) {
              if (isLegalFile(each)) {
                copy(inner, folder, entry.getName() + "/" + each.getName());
              }
            }
          }
        } else if (isLegalFile(entry)) {
          try (InputStream content = zip.getInputStream(entry)) {
            copy(content, folder, entry.getName());
          }
        }
      }
    }
  }

  /** Appends, since a shaded jar may have several entries of one name. */
  private static void copy(InputStream content, Path folder, String entryName) throws IOException {
    Path file = folder.resolve(entryName).normalize();
    if (!file.startsWith(folder)) {
      throw new IllegalStateException("The entry " + entryName + " leads out of " + folder);
    }
    Files.createDirectories(file.getParent());
    Files.write(file, content.readAllBytes(), CREATE, APPEND);
  }

  private static boolean isLegalFile(ZipEntry entry) {
    return !entry.isDirectory()
        && !entry.getName().endsWith(".class")
        && LEGAL_FILE.matcher(entry.getName()).find();
  }

  private static boolean isLibrary(Path file) {
    return nameOf(file).endsWith(".jar") && !nameOf(file).startsWith("landfall-");
  }

  private static Element parse(Path xml) throws Exception {
    DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();
    factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
    return factory.newDocumentBuilder().parse(xml.toFile()).getDocumentElement();
  }

  /** Returns the elements at a path of child names, such as {@code licenses/license}. */
  private static List<Element> elements(Element parent, String path) {
    String[] steps = path.split("/", 2);
    List<Element> found = new ArrayList<>();
    for (Node node = parent.getFirstChild(); node != null; node = node.getNextSibling()) {
      if (node instanceof Element child && child.getTagName().equals(steps[0])) {
        found.addAll(steps.length == 1 ? List.of(child) : elements(child, steps[1]));
      }
    }
    return found;
  }

  private static String text(Element parent, String path) {
    return elements(parent, path).stream()
        .map(element -> element.getTextContent().strip().replaceAll("\\s+", " "))
        .findFirst()
        .orElse("");
  }

  private static String nameOf(Path file) {
    return file.getFileName().toString();
  }
}
