package dev.landfall.dist;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown page of the manual, named by its path in the checkout. */
record ManualPage(String name, String text) {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^( *)(```+|~~~+)(.*?)\n(.*?)^ *\\2$");
  private static final Pattern STATUS = Pattern.compile("\\bexits (\\d+)");

  /** A fenced block, and the number of the headings before it. */
  record Block(String language, String body, long section) {}

  /** A command without its comment, and the exit status that the comment names, or 0. */
  record Command(String line, int status) {
    /**
     * No test can run such a command: it is the test suite, or it rebuilds the installation under
     * test. The scripts in {@code .ci} run these commands, or short forms of them.
     */
    boolean isPartOfTheBuild() {
      return line.matches("(mvn |java -|benchmarks/(run|micro)|\\.ci/).*");
    }
  }

  /** The commands of an {@code sh} block, and what the page shows of their output. */
  record Example(List<Command> commands, String sample) {}

  static List<ManualPage> all() throws IOException {
    List<ManualPage> pages = new ArrayList<>(List.of(read("README.md"), read("CONTRIBUTING.md")));
    try (Stream<Path> files = Files.walk(Home.CHECKOUT.resolve("docs"))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".md")).sorted().toList()) {
        pages.add(read(Home.CHECKOUT.relativize(file).toString()));
      }
    }
    return pages;
  }

  static ManualPage read(String name) throws IOException {
    return new ManualPage(
        name, Files.readString(Home.CHECKOUT.resolve(name)).replace("\r\n", "\n"));
  }

  List<Block> blocks() {
    return BLOCK
        .matcher(text)
        .results()
        .map(
            block ->
                new Block(
                    block.group(3).strip(),
                    block.group(4).indent(-block.group(1).length()),
                    new ManualPage(name, text.substring(0, block.start())).anchors().count()))
        .toList();
  }

  /** A sample is a {@code text} or {@code json} block that comes next in the same section. */
  List<Example> examples() {
    List<Block> blocks = blocks();
    List<Example> examples = new ArrayList<>();
    for (int i = 0; i < blocks.size(); i++) {
      Block block = blocks.get(i);
      if (block.language().equals("sh")) {
        String sample =
            blocks.stream()
                .skip(i + 1L)
                .limit(1)
                .filter(next -> next.section() == block.section())
                .filter(next -> next.language().matches("text|json"))
                .map(Block::body)
                .collect(joining());
        examples.add(new Example(commandsOf(block.body()), sample));
      }
    }
    return examples;
  }

  Stream<Command> commands() {
    return examples().stream().flatMap(example -> example.commands().stream());
  }

  /** Returns the text outside the blocks. */
  String prose() {
    return BLOCK.matcher(text).replaceAll("");
  }

  /** Returns the pieces of prose that stand in backticks. */
  Stream<String> codeSpans() {
    return groupsOf("`([^`]+)`", prose()).map(span -> span.replaceAll("\\s+", " "));
  }

  Stream<String> links() {
    return groupsOf("]\\(([^)]+)\\)", prose());
  }

  /** Returns the names that GitHub gives to the headings. */
  Stream<String> anchors() {
    return groupsOf("(?m)^#+ (.+)", prose())
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'));
  }

  static Stream<String> groupsOf(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1));
  }

  /** A command goes on after a backslash, and a loop up to its {@code done}. */
  private static List<Command> commandsOf(String script) {
    List<Command> commands = new ArrayList<>();
    for (String command : script.replaceAll(" *\\\\\n *", " ").split("\n(?! |done\\b)", -1)) {
      String line = command.replaceAll("(?m)(^| +)# .*", "").strip();
      Matcher status = STATUS.matcher(groupsOf(" # (.*)", command).collect(joining()));
      if (!line.isEmpty()) {
        commands.add(new Command(line, status.find() ? Integer.parseInt(status.group(1)) : 0));
      }
    }
    return commands;
  }

  @Override
  public String toString() {
    return name;
  }
}
