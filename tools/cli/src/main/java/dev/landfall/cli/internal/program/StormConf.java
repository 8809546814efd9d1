package dev.landfall.cli.internal.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.cli.internal.process.CommandEnvironment;
import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.process.ScratchFolder;
import dev.landfall.internal.oldstorm.OldNames;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.net.URL;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.storm.shade.org.yaml.snakeyaml.DumperOptions;
import org.apache.storm.shade.org.yaml.snakeyaml.LoaderOptions;
import org.apache.storm.shade.org.yaml.snakeyaml.Yaml;
import org.apache.storm.shade.org.yaml.snakeyaml.constructor.SafeConstructor;
import org.apache.storm.shade.org.yaml.snakeyaml.error.MarkedYAMLException;
import org.apache.storm.shade.org.yaml.snakeyaml.error.YAMLException;
import org.apache.storm.shade.org.yaml.snakeyaml.nodes.MappingNode;
import org.apache.storm.shade.org.yaml.snakeyaml.nodes.ScalarNode;
import org.apache.storm.shade.org.yaml.snakeyaml.reader.ReaderException;
import org.apache.storm.utils.Utils;
import org.apache.storm.validation.ConfigValidation;
import org.jspecify.annotations.Nullable;

/**
 * Hands storm.yaml and the {@code -c} options to Storm's own loader, and explains what that loader
 * would refuse. The loader runs while {@link Utils} is initialized, where an error cannot be
 * undone, so this class first tries the file with Storm's parser.
 */
final class StormConf {
  private static final String FILE_PROPERTY = "storm.conf.file";

  private final String source;
  private final String text;
  private final Map<String, Object> settings;

  private StormConf(String source, String text) {
    this.source = source;
    this.text = text;
    settings = parse();
  }

  /**
   * Sets the system properties that Storm's loader reads, and returns the keys that the user has
   * set. If the file is not ASCII, or has class names from before Storm 1, Storm gets a corrected
   * copy.
   */
  static Set<String> install(@Nullable String configFile, List<String> overrides)
      throws IOException {
    for (String override : overrides) {
      if (override.indexOf('=') < 1) {
        throw CommandException.usage(
            "The option -c " + override + " has no value. Write it as -c key=value.");
      }
    }
    StormConf file = read(configFile);
    Map<String, Object> renamed = OldNames.inConf(file.settings);
    // Storm decodes by the locale, so all but ASCII is escaped for it.
    if (!renamed.equals(file.settings)
        || !StandardCharsets.US_ASCII.newEncoder().canEncode(file.text)) {
      DumperOptions ascii = new DumperOptions();
      ascii.setAllowUnicode(false);
      System.setProperty(
          FILE_PROPERTY,
          renamed.isEmpty()
              ? "defaults.yaml"
              : Files.writeString(
                      ScratchFolder.folder().resolve("storm.yaml"), new Yaml(ascii).dump(renamed))
                  .toString());
    } else if (configFile != null) {
      // Storm refuses a --config file that has no settings, but not such a storm.yaml.
      System.setProperty(FILE_PROPERTY, file.settings.isEmpty() ? "defaults.yaml" : configFile);
    }
    System.setProperty(
        "storm.options",
        overrides.stream()
            .map(each -> URLEncoder.encode(each, UTF_8))
            .collect(Collectors.joining(",")));
    Map<String, Object> options = Utils.readCommandLineOpts();
    Map<String, Object> defaults = Utils.readDefaultConfig();
    options.forEach((key, value) -> check(defaults, key, value, () -> "The option -c " + key));
    renamed.forEach(
        (key, value) -> {
          if (!options.containsKey(key)) {
            check(
                defaults,
                key,
                value,
                () -> "%s, line %d,".formatted(file.source, file.lineOf(key)));
          }
        });
    return Utils.merge(file.settings, options).keySet();
  }

  /** Looks where Storm does: on the class path, and then in the file system. */
  private static StormConf read(@Nullable String configFile) throws IOException {
    String name = configFile != null ? configFile : "storm.yaml";
    List<URL> found =
        Collections.list(CommandEnvironment.current().programLoader().getResources(name)).stream()
            .distinct()
            .toList();
    if (found.size() > 1) {
      throw CommandException.usage(
          "Storm needs one %s, but the class path has %s. Remove all but one, or name another file with --config."
              .formatted(name, found));
    }
    if (found.isEmpty() && !Files.isRegularFile(Path.of(name))) {
      if (configFile != null) {
        throw CommandException.usage(
            "There is no file " + name + ". Give --config the path of a storm.yaml.");
      }
      return new StormConf(name, "");
    }
    try (InputStream in =
        found.isEmpty() ? Files.newInputStream(Path.of(name)) : found.get(0).openStream()) {
      String source = found.isEmpty() ? name : URLDecoder.decode(found.get(0).getPath(), UTF_8);
      return new StormConf(source, decode(source, in.readAllBytes()));
    } catch (IOException e) {
      throw CommandException.usage(
          "%s cannot be read (%s). Check its permissions.".formatted(name, e));
    }
  }

  private static String decode(String source, byte[] bytes) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    try {
      return UTF_8.newDecoder().decode(buffer).toString();
    } catch (CharacterCodingException e) {
      long line = 1 + IntStream.range(0, buffer.position()).filter(at -> bytes[at] == '\n').count();
      throw CommandException.usage(
          "%s, line %d, is not UTF-8. Save the file as UTF-8.".formatted(source, line));
    }
  }

  private Map<String, Object> parse() {
    try {
      Object document = parser().load(text);
      if (document != null && !(document instanceof Map)) {
        throw CommandException.usage(
            "%s, line %d, is not a map of settings. Write one 'key: value' on each line, with a space after the colon."
                .formatted(
                    source, parser().compose(new StringReader(text)).getStartMark().getLine() + 1));
      }
      Map<String, Object> parsed = new LinkedHashMap<>();
      if (document instanceof Map<?, ?> map) {
        map.forEach((key, value) -> parsed.put(String.valueOf(key), value));
      }
      return parsed;
    } catch (MarkedYAMLException e) {
      // The parser notices an unclosed bracket or quote only lines later.
      String opened =
          e.getContextMark() == null
              ? ""
              : " " + e.getContext() + " from line " + (e.getContextMark().getLine() + 1);
      throw CommandException.usage(
          "%s, line %d, is not valid YAML: %s%s. Correct the file."
              .formatted(source, e.getProblemMark().getLine() + 1, e.getProblem(), opened));
    } catch (ReaderException e) {
      // UTF-16 without a byte order mark decodes as UTF-8, with a zero beside each letter.
      throw CommandException.usage(
          "%s is not UTF-8 text: it has the control character U+%04X. Save the file as UTF-8, without such characters."
              .formatted(source, e.getCodePoint()));
    } catch (YAMLException e) {
      throw CommandException.usage(
          "%s cannot be read: %s. Correct the file.".formatted(source, e.getMessage()));
    }
  }

  /**
   * Returns the line of a key, and for a repeated key the last. A key that a YAML merge brought in
   * has no line of its own, and gets line 1.
   */
  private int lineOf(String key) {
    return ((MappingNode) parser().compose(new StringReader(text)))
            .getValue().stream()
                .map(entry -> entry.getKeyNode())
                .filter(node -> node instanceof ScalarNode scalar && scalar.getValue().equals(key))
                .mapToInt(node -> node.getStartMark().getLine())
                .max()
                .orElse(0)
        + 1;
  }

  private static void check(
      Map<String, Object> defaults, String key, @Nullable Object value, Supplier<String> place) {
    Map<String, Object> alone = new HashMap<>(defaults);
    alone.put(key, value);
    try {
      ConfigValidation.validateTopoConf(alone);
    } catch (IllegalArgumentException | ClassCastException e) {
      boolean isQuoted = value instanceof String word && word.matches("-?[\\d.]+|true|false");
      throw CommandException.usage(
          "%s has a value for %s that Storm refuses: %s. %s"
              .formatted(
                  place.get(),
                  key,
                  e.getMessage(),
                  isQuoted ? "Remove the quotes around it." : "Correct it."));
    }
  }

  private static Yaml parser() {
    return new Yaml(new SafeConstructor(new LoaderOptions()));
  }
}
