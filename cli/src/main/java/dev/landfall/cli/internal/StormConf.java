package dev.landfall.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.storm.shade.org.yaml.snakeyaml.error.MarkedYAMLException;
import org.apache.storm.utils.Utils;
import org.apache.storm.validation.ConfigValidation;
import org.jspecify.annotations.Nullable;

/**
 * Hands storm.yaml and the {@code -c} options to Storm's own loader, and explains what it refuses.
 */
final class StormConf {
  private StormConf() {}

  static void install(@Nullable String configFile, List<String> overrides) {
    for (String override : overrides) {
      if (override.indexOf('=') < 1) {
        throw Refusal.usage(
            "The option -c " + override + " has no value. Write it as -c key=value.");
      }
    }
    String file = "storm.yaml";
    if (configFile != null) {
      file = configFile;
      if (Utils.findResources(file).isEmpty() && !Files.isRegularFile(Path.of(file))) {
        throw Refusal.usage(
            "There is no file " + file + ". Give --config the path of a storm.yaml.");
      }
    }
    // Storm refuses a --config file that has no settings, but not such a storm.yaml.
    if (!read(file).isEmpty() && configFile != null) {
      System.setProperty("storm.conf.file", file);
    } else if (configFile != null) {
      System.setProperty("storm.conf.file", "defaults.yaml");
    }
    check(describe(file), "Correct that line.");
    System.setProperty(
        "storm.options",
        overrides.stream()
            .map(each -> URLEncoder.encode(each, UTF_8))
            .collect(Collectors.joining(",")));
    check("A -c option", "Correct that option.");
  }

  private static Map<String, Object> read(String file) {
    try {
      return Utils.findAndReadConfigFile(file, false);
    } catch (MarkedYAMLException e) {
      // The parser notices an unclosed bracket or quote only lines later.
      String opened =
          e.getContextMark() == null
              ? ""
              : " " + e.getContext() + " from line " + (e.getContextMark().getLine() + 1);
      throw Refusal.usage(
          "%s, line %d, is not valid YAML: %s%s. Correct the file."
              .formatted(describe(file), e.getProblemMark().getLine() + 1, e.getProblem(), opened));
    } catch (ClassCastException e) {
      throw Refusal.usage(
          describe(file)
              + " is not a map of settings. Write one 'key: value' on each line, with a space after the colon.");
    } catch (RuntimeException e) {
      throw Refusal.usage(
          "%s cannot be read: %s. Storm needs one such file, saved as UTF-8."
              .formatted(describe(file), e.getMessage()));
    }
  }

  private static void check(String source, String remedy) {
    try {
      ConfigValidation.validateTopoConf(Utils.readStormConfig());
    } catch (IllegalArgumentException | ClassCastException e) {
      throw Refusal.usage(
          "%s has a value that Storm refuses: %s. %s".formatted(source, e.getMessage(), remedy));
    }
  }

  private static String describe(String file) {
    return Utils.findResources(file).stream()
        .findFirst()
        .map(url -> java.net.URLDecoder.decode(url.getPath(), UTF_8))
        .orElse(file);
  }
}
