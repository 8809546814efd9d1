package dev.landfall.cli.internal.oldjars;

import dev.landfall.internal.oldstorm.OldNames;
import java.util.List;
import java.util.jar.JarFile;
import java.util.regex.Pattern;

/** The entries of a fat jar that are Storm's own, and would confuse the Storm that runs it. */
final class BundledStorm {
  private static final List<String> ROOTS = List.of("org/apache/storm/", "backtype/storm/");
  private static final Pattern SETTINGS =
      Pattern.compile("defaults\\.yaml|storm-(core|client)-version-info\\.properties");

  /**
   * The daemons, their libraries and Clojure's classes: nine tenths of an old storm-core. Three
   * libraries that today's Storm lacks stay.
   */
  private static final Pattern OLD_INTERNALS =
      Pattern.compile(
          "(org/apache|backtype)/storm/((shade(?!/org/(joda|apache/http|apache/commons/collections)/)|daemon|ui|command|clojure|transactional)/.*|[^/]*\\$(fn__|loading__|[a-z_]).*|[^/]*__init\\.class)");

  private final ClassLoader runtime;
  private final boolean isBundled;
  private final boolean isOld;

  /** {@code runtime} does not have the user's jars yet. */
  BundledStorm(JarFile jar, ClassLoader runtime) {
    this.runtime = runtime;
    isBundled = ROOTS.stream().anyMatch(root -> jar.getEntry(root + "Config.class") != null);
    isOld =
        ROOTS.stream().anyMatch(root -> jar.getEntry(root + "utils/DisruptorQueue.class") != null);
  }

  /** Whether the bundled Storm is from before Storm 2. */
  boolean isOld() {
    return isOld;
  }

  /** Whether the entry belongs to the bundled Storm. Connectors under Storm's package do not. */
  boolean owns(String entry) {
    if (!isBundled) {
      return false;
    }
    if (!entry.endsWith(".class")) {
      return SETTINGS.matcher(entry).matches();
    }
    String name = ClassIndex.dotted(entry.substring(0, entry.length() - ".class".length()));
    return (isOld && OLD_INTERNALS.matcher(entry).matches())
        || !OldNames.current(name).equals(name)
        || (name.startsWith("org.apache.storm.") && runtime.getResource(entry) != null);
  }
}
