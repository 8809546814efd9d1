package dev.landfall.internal.secrets;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.jspecify.annotations.Nullable;

/** The secrets that this JVM knows of, which it takes out of logs and errors. Thread safe. */
public final class Redaction {
  private static final String MASK = "*****";

  /** A shorter text would turn up in every other line. */
  private static final int MIN_LENGTH = 4;

  /** Credentials are renewed for as long as a topology runs, so the oldest are forgotten. */
  private static final int CREDENTIALS_KEPT = 256;

  private static final String SECRET_WORD =
      "password|passwd|pwd|passphrase|secret|token|credentials?|(?:api|access|private|blowfish)[._-]?key|auth[._-]payload";
  private static final Pattern MAY_BE_SECRET =
      Pattern.compile(
          "(?i)"
              + SECRET_WORD
              + "|(?:^|[._-])pass(?:$|[._-])|jaas\\.config|authorization|user[._-]?info|superACL");
  private static final Pattern IS_PASSWORD =
      Pattern.compile(
          "(?i)(?:password|passwd|passphrase|secret|token|(?:api|access|secret|private)[._-]?key|auth\\.payload)$");

  /** Either a setting within a text or a URL. The odd groups are what stands before the secret. */
  private static final Pattern WITHIN_TEXT =
      Pattern.compile(
          "(?i)((?<!\\$\\{)(?:"
              + SECRET_WORD
              + ")[\\w.-]{0,40}[\"']?\\s{0,9}[=:]\\s{0,9})(\"[^\"]*+\"|'[^']*+'|[^\\s&;]++)|(://[^/:@\\s]*+:)([^/\\s]+)(?=@)");

  private static final Set<String> OF_CONF = new HashSet<>();
  private static final Deque<String> OF_CREDENTIALS = new ArrayDeque<>();

  /** The longest first, so that no part of one is left around another. */
  private static volatile List<String> all = List.of();

  private Redaction() {}

  /** Returns the text without the secrets. */
  public static String apply(String text) {
    String clean = text;
    for (String secret : all) {
      clean = clean.replace(secret, MASK);
    }
    return clean;
  }

  /** Hides the values whose keys say that they are passwords, and the passwords within texts. */
  public static void hidePasswordsIn(Map<String, Object> conf) {
    conf.forEach(Redaction::hidePasswordsIn);
  }

  private static void hidePasswordsIn(String key, @Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      map.forEach((inner, each) -> hidePasswordsIn(String.valueOf(inner), each));
    } else if (value instanceof List<?> list) {
      list.forEach(each -> hidePasswordsIn(key, each));
    } else if (value instanceof String || value instanceof Number) {
      String text = value.toString();
      Stream<String> within =
          WITHIN_TEXT.matcher(text).results().flatMap(match -> passwordOf(match).stream());
      (IS_PASSWORD.matcher(key).find() ? Stream.of(text) : within)
          .filter(password -> !SecretReferences.areIn(password))
          .forEach(Redaction::hide);
    }
  }

  /** A name such as {@code token.field} only has the word in it, and its value is no password. */
  private static Optional<String> passwordOf(MatchResult match) {
    if (match.group(1) == null) {
      return Optional.of(match.group(4));
    }
    return Optional.of(match.group(2).replaceAll("^[\"']|[\"',}]+$", ""))
        .filter(unused -> IS_PASSWORD.matcher(match.group(1).replaceFirst("\\W+$", "")).find());
  }

  public static synchronized void hideCredentials(Map<String, String> credentials) {
    OF_CREDENTIALS.removeAll(credentials.values());
    OF_CREDENTIALS.addAll(credentials.values());
    while (OF_CREDENTIALS.size() > Math.max(CREDENTIALS_KEPT, credentials.size())) {
      OF_CREDENTIALS.remove();
    }
    publish();
  }

  /** Returns a conf to show, without whatever looks like a secret by its key or by its form. */
  public static Map<String, Object> ofConf(Map<String, Object> conf) {
    Map<String, Object> shown = new TreeMap<>(conf);
    shown.replaceAll(Redaction::shown);
    return shown;
  }

  private static @Nullable Object shown(String key, @Nullable Object value) {
    if (value != null
        && MAY_BE_SECRET.matcher(key).find()
        && !key.equals(Config.TOPOLOGY_AUTO_CREDENTIALS)) {
      return MASK;
    }
    if (value instanceof Map<?, ?> map) {
      Map<Object, @Nullable Object> copy = new LinkedHashMap<>(map);
      copy.replaceAll((inner, each) -> shown(String.valueOf(inner), each));
      return copy;
    }
    if (value instanceof List<?> list) {
      return list.stream().map(each -> shown(key, each)).toList();
    }
    return value instanceof String text ? withinText(text) : value;
  }

  /**
   * As {@link #apply}, and masks what only has the form of a secret too, such as the password of a
   * URL.
   */
  public static String forReport(String text) {
    return withinText(apply(text));
  }

  private static String withinText(String text) {
    return WITHIN_TEXT.matcher(text).replaceAll("$1$3" + MASK);
  }

  static boolean hasSecrets() {
    return !all.isEmpty();
  }

  static synchronized void hide(String secret) {
    if (OF_CONF.add(secret)) {
      publish();
    }
  }

  /** Output passes line by line, so each line of a secret counts too. */
  private static void publish() {
    all =
        Stream.concat(OF_CONF.stream(), OF_CREDENTIALS.stream())
            .flatMap(secret -> Stream.concat(Stream.of(secret), secret.lines()))
            .map(String::strip)
            .filter(secret -> secret.length() >= MIN_LENGTH)
            .distinct()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
  }
}
