package dev.landfall.cli.internal.explain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.landfall.cli.internal.check.Verdict;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;

/** The page of {@code --html}. It has no script, and its policy lets it load nothing. */
final class Page {
  private static final String FRAME =
      """
      <!DOCTYPE html>
      <html lang="en">
      <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      %s
      <style>
      %s</style>
      </head>
      %s
      </html>
      """;

  private Page() {}

  static String of(List<Section> sections) throws IOException {
    String names = sections.stream().map(each -> each.topology().name()).collect(joining(", "));
    Tag body = new Tag("body");
    for (int i = 0; i < sections.size(); i++) {
      body.add(section(sections.get(i), "t" + i));
    }
    try (InputStream style = requireNonNull(Page.class.getResourceAsStream("page.css"))) {
      return FRAME.formatted(
          Tag.of("title", names + " - Landfall"), new String(style.readAllBytes(), UTF_8), body);
    }
  }

  private static Tag section(Section section, String prefix) {
    Tables tables = new Tables(section, prefix);
    Tag all =
        new Tag("section").add(header(section, prefix)).add(new Picture(section, prefix).figure());
    if (!section.topology().keys().isEmpty()) {
      all.add(Tag.of("h2", "Keys"));
      section.topology().keys().forEach(key -> all.add(Tag.of("p", key.sentence()).styled("key")));
    }
    return all.add(Tag.of("h2", "Findings of check").with("id", prefix + "-findings"))
        .add(tables.findings())
        .add(Tag.of("h2", "Edges"))
        .add(tables.links())
        .add(Tag.of("h2", "Components"))
        .add(tables.members());
  }

  private static Tag header(Section section, String prefix) {
    Verdict verdict = Verdict.of(section.findings());
    Tag header =
        new Tag("header")
            .add(Tag.of("h1", section.topology().name()))
            .add(
                Tag.of("a", verdict.toString())
                    .styled("verdict badge " + verdict.name().toLowerCase(Locale.ROOT))
                    .with("href", "#" + prefix + "-findings"));
    section
        .run()
        .ifPresent(
            run ->
                header.add(
                    Tag.of("span", run.words())
                        .styled(run.hasFailed() ? "run badge blocker" : "run badge")));
    List<Link> skewed =
        section.topology().links().stream()
            .filter(link -> section.shares(link).filter(Shares::isSkewed).isPresent())
            .toList();
    if (!skewed.isEmpty()) {
      header.add(
          Tag.of("a", Words.count(skewed.size(), "skewed edge"))
              .styled("badge skew")
              .with("href", "#" + Tables.rowId(prefix, skewed.get(0))));
    }
    return header.add(Tag.of("p", section.topology().size()).styled("quiet"));
  }
}
