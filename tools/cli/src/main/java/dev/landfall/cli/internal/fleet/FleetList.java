package dev.landfall.cli.internal.fleet;

import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.process.LineFile;
import dev.landfall.internal.secrets.Redaction;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A file that has on each line what follows {@code storm jar}. Quotes work as in a shell, and
 * nothing is expanded.
 */
final class FleetList {
  private static final int MAX_PROGRAMS = 1000;

  private static final Pattern PIECE =
      Pattern.compile(
          "(?<gap>\\s+(?:#.*)?)|'(?<single>[^']*+)'|\"(?<double>(?:[^\"\\\\]++|\\\\.)*+)\"|\\\\(?<escaped>.)|[^\\s'\"\\\\]++");

  /** Storm takes these from anywhere on the line, each with a value. */
  private static final Set<String> STORM_OPTIONS =
      Set.of(
          "-c",
          "-storm_config_opts",
          "--config",
          "--jars",
          "--artifacts",
          "--artifactRepositories");

  private FleetList() {}

  static List<Candidate> read(Path file) {
    List<Candidate> all = new ArrayList<>();
    for (Iterator<LineFile.Line> lines = LineFile.read(file).iterator(); lines.hasNext(); ) {
      LineFile.Line first = lines.next();
      StringBuilder text = new StringBuilder(first.text());
      while (text.charAt(text.length() - 1) == '\\' && lines.hasNext()) {
        text.replace(text.length() - 1, text.length(), " " + lines.next().text());
      }
      all.add(parse(first, wordsOf(first, text + " ")));
    }
    if (all.isEmpty() || all.size() > MAX_PROGRAMS) {
      throw CommandException.usage(
          "%s lists %d programs. Give it from 1 to %d lines, each with a jar, a main class and its arguments."
              .formatted(file, all.size(), MAX_PROGRAMS));
    }
    return all;
  }

  private static Candidate parse(LineFile.Line line, List<String> words) {
    List<String> options = new ArrayList<>();
    List<String> program = new ArrayList<>();
    for (Iterator<String> each = words.iterator(); each.hasNext(); ) {
      String word = each.next();
      if (word.equals("--")) {
        each.forEachRemaining(program::add);
      } else if (!STORM_OPTIONS.contains(word.split("=", 2)[0])) {
        program.add(word);
      } else if (word.contains("=")) {
        options.add(word);
      } else if (each.hasNext()) {
        options.add(word + "=" + each.next());
      } else {
        throw line.refusal("ends with " + word + ". Give that option its value.");
      }
    }
    if (program.size() > 1
        && program.get(0).matches("(.*/)?(storm|landfall)")
        && program.get(1).equals("jar")) {
      program.subList(0, 2).clear();
    }
    if (program.size() < 2
        || !program.get(1).matches("[\\p{L}_$][\\p{L}\\p{N}_$.]*")
        || program.get(1).endsWith(".jar")) {
      throw line.refusal(
          "has no main class after its jar. Write JAR MAIN ARGS, with spaces between, and quote a path that has spaces.");
    }
    for (int i = 2; i < program.size(); i++) {
      Redaction.hidePasswordsIn(Map.of(program.get(i - 1), program.get(i))); // As in --password X.
    }
    return new Candidate(
        "line %d: %s %s".formatted(line.number(), program.get(0), program.get(1)),
        options,
        program,
        Optional.empty(),
        Optional.empty());
  }

  private static List<String> wordsOf(LineFile.Line line, String text) {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    Matcher piece = PIECE.matcher(text);
    for (int at = 0; at < text.length(); at = piece.end()) {
      if (!piece.region(at, text.length()).lookingAt()) {
        throw line.refusal(
            "has a quote that is not closed. Close it, or put a backslash before it.");
      }
      if (piece.group("gap") != null) {
        words.add(word.toString());
        word.setLength(0);
      } else if (piece.group("double") != null) {
        word.append(piece.group("double").replaceAll("\\\\([\"\\\\$])", "$1"));
      } else {
        word.append(
            Stream.of(piece.group("single"), piece.group("escaped"), piece.group())
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow());
      }
    }
    return words;
  }
}
