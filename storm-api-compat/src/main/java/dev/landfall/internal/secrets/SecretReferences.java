package dev.landfall.internal.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fills in {@code ${secret:env:NAME}} and {@code ${secret:file:PATH}}, wherever they stand in a
 * conf's texts. The prefix leaves Kafka's and Flux's own placeholders alone.
 */
public final class SecretReferences {
  private static final String START = "${secret:";
  private static final Pattern ANY = Pattern.compile("\\$\\{secret:(?:(env|file):([^}]+)})?");
  private static final int MAX_FILE_BYTES = 1 << 20;

  private SecretReferences() {}

  public static boolean areIn(String text) {
    return text.contains(START);
  }

  /** Returns a copy with the values, which the {@link Redaction} hides from now on. */
  public static Map<String, Object> resolve(Map<String, Object> conf) {
    Map<String, Object> resolved = new HashMap<>(conf);
    resolved.replaceAll((key, value) -> ConfTexts.replace(value, text -> resolve(key, text)));
    return resolved;
  }

  /** {@code key} is for the message if a secret is missing. */
  public static String resolve(String key, String text) {
    return ANY.matcher(text).replaceAll(match -> Matcher.quoteReplacement(valueOf(key, match)));
  }

  private static String valueOf(String key, MatchResult reference) {
    String name = reference.group(2);
    if (name == null) {
      throw new IllegalArgumentException(
          "The setting %s has a malformed reference. Write ${secret:env:NAME} or ${secret:file:PATH}."
              .formatted(key));
    }
    String value = reference.group(1).equals("env") ? variable(key, name) : file(key, name);
    Redaction.hide(value);
    return value;
  }

  private static String variable(String key, String name) {
    String value = System.getenv(name);
    if (value == null) {
      throw new IllegalArgumentException(
          "The setting %s needs the environment variable %s, which is not set here. Set it for each TaskManager, or for a local run."
              .formatted(key, name));
    }
    return value;
  }

  /** What an editor adds is not part of the secret: a byte order mark, and line ends at the end. */
  private static String file(String key, String name) {
    try (InputStream in = new FileInputStream(name)) {
      byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
      if (bytes.length > MAX_FILE_BYTES) {
        throw new IOException("It has over 1 MB");
      }
      return UTF_8
          .newDecoder()
          .decode(ByteBuffer.wrap(bytes))
          .toString()
          .replaceAll("^\uFEFF|[\r\n]++\\z", "");
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "The setting %s needs the file %s, which cannot be read here as UTF-8 (%s). Put it on each machine that runs a worker."
              .formatted(key, name, e.getMessage()));
    }
  }
}
