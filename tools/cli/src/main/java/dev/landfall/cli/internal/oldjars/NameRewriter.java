package dev.landfall.cli.internal.oldjars;

import dev.landfall.internal.oldstorm.OldNames;
import dev.landfall.internal.oldstorm.OldShellSpout;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;

/**
 * Gives Storm's classes their present names, in code and in text constants that are whole names.
 */
final class NameRewriter extends Remapper {
  static final String JSON_SIMPLE = "org/json/simple/";

  private static final String SHADED_JSON_SIMPLE = "org/apache/storm/shade/" + JSON_SIMPLE;
  private static final String SHELL_SPOUT = "org/apache/storm/spout/ShellSpout";

  /** Serializable lambdas compare names and descriptors as text. */
  private static final Pattern DESCRIPTOR =
      Pattern.compile(
          "\\((?:\\[*+(?:L[\\w/$]++;|[ZBCSIJFD]))*+\\)\\[*+(?:L[\\w/$]++;|[ZBCSIJFDV])");

  private final boolean hasOldScripts;
  private final Map<String, String> known = new HashMap<>();
  private int renames;
  private boolean sawStorm0;
  private boolean sawJsonSimple;

  /** {@code hasOldScripts} says that the jar's multilang library does not know activation. */
  NameRewriter(boolean hasOldScripts) {
    super(Opcodes.ASM9);
    this.hasOldScripts = hasOldScripts;
  }

  /** Returns {@code type} itself if nothing in it has an old name. */
  ClassNode apply(ClassNode type) {
    int before = renames;
    ClassNode renamed = new ClassNode();
    type.accept(new ClassRemapper(renamed, this));
    return renames == before ? type : renamed;
  }

  boolean sawStorm0() {
    return sawStorm0;
  }

  boolean sawJsonSimple() {
    return sawJsonSimple;
  }

  @Override
  public String map(String name) {
    String current = known.computeIfAbsent(name, this::lookUp);
    if (!current.equals(name)) {
      renames++;
      sawStorm0 |= name.startsWith("backtype/");
    }
    sawJsonSimple |= current.startsWith(JSON_SIMPLE);
    return current;
  }

  @Override
  public Object mapValue(Object value) {
    if (!(value instanceof String text)) {
      return super.mapValue(value);
    }
    if (DESCRIPTOR.matcher(text).matches()) {
      return mapMethodDesc(text);
    }
    String current =
        text.contains("/")
            ? OldNames.current(ClassIndex.dotted(text)).replace('.', '/')
            : OldNames.current(text);
    if (ClassIndex.dotted(current).equals(ClassIndex.dotted(text))) {
      return text;
    }
    renames++;
    return current;
  }

  private String lookUp(String name) {
    if (name.startsWith(SHADED_JSON_SIMPLE)) {
      return name.replace(SHADED_JSON_SIMPLE, JSON_SIMPLE);
    }
    String current = OldNames.current(ClassIndex.dotted(name)).replace('.', '/');
    return current.equals(SHELL_SPOUT) && (hasOldScripts || !current.equals(name))
        ? Type.getInternalName(OldShellSpout.class)
        : current;
  }
}
