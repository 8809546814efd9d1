package dev.landfall.cli.internal.explain;

import dev.landfall.cli.internal.report.HtmlTag;
import dev.landfall.cli.internal.report.NumberText;
import dev.landfall.cli.internal.report.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A box of the picture, with rows of text and perhaps a chart. The layout needs the box's size
 * before any browser has measured the text, so the text is set in a font of fixed width.
 */
final class PictureBox {
  /** Each font has a class of its name in the style sheet. */
  enum Font {
    NAME(14),
    PLAIN(12),
    SMALL(11),
    ALERT(12);

    private final int pixels;

    Font(int pixels) {
      this.pixels = pixels;
    }
  }

  private static final int MAX_CHARACTERS = 30;
  private static final double CHARACTER_EMS = 0.61;
  private static final double WIDE_CHARACTER_EMS = 1.3;
  private static final int FIRST_WIDE_CHARACTER = 0x530;
  private static final double LINE_EMS = 1.35;
  private static final int CHART_HEIGHT = 30;

  private final double padding;
  private final List<HtmlTag> rows = new ArrayList<>();
  private double width;
  private double height;

  PictureBox(double padding) {
    this.padding = padding;
  }

  /** Adds a row of text. A long text loses its middle, since names often differ only at the end. */
  PictureBox line(Font font, String text) {
    int[] all = Printable.of(text).codePoints().toArray();
    int half = MAX_CHARACTERS / 2;
    String shown =
        all.length <= MAX_CHARACTERS
            ? new String(all, 0, all.length)
            : new String(all, 0, half) + "…" + new String(all, all.length - half + 1, half - 1);
    double ems =
        shown
            .codePoints()
            .mapToDouble(
                each ->
                    each < FIRST_WIDE_CHARACTER || each == '…' ? CHARACTER_EMS : WIDE_CHARACTER_EMS)
            .sum();
    rows.add(
        HtmlTag.of("text", shown)
            .styled(font.name().toLowerCase(Locale.ROOT))
            .with("font-size", font.pixels)
            .with("y", height + font.pixels));
    grow(ems * font.pixels, LINE_EMS * font.pixels);
    return this;
  }

  /** Adds a chart with a bar for each task, and a line at the even share. */
  PictureBox chart(TaskShares shares) {
    int tasks = shares.tasks().size();
    double step = Math.min(14, 150.0 / tasks);
    double left = -step * tasks / 2;
    double floor = height + 3 + CHART_HEIGHT;
    double scale = (double) CHART_HEIGHT / shares.most();
    for (int i = 0; i < tasks; i++) {
      long tuples = shares.tuples().get(i);
      double bar = tuples == 0 ? 0 : Math.max(1, tuples * scale);
      boolean isHot = shares.isHot(tuples);
      rows.add(
          new HtmlTag("rect")
              .styled(isHot ? "bar hot" : "bar")
              .with("x", left + (i + 0.1) * step)
              .with("y", floor - bar)
              .with("width", Math.max(isHot ? 2 : 0, 0.8 * step))
              .with("height", bar)
              .add(
                  HtmlTag.of(
                      "title",
                      "task " + shares.tasks().get(i) + ": " + NumberText.count(tuples, "tuple"))));
    }
    rows.add(rule("floor", left, floor));
    rows.add(rule("even", left - 3, floor - shares.even() * scale));
    grow(step * tasks + 6, CHART_HEIGHT + 7);
    return this;
  }

  double width() {
    return width + 3 * padding;
  }

  double height() {
    return height + 2 * padding;
  }

  /** Draws the outline of {@code box}, with the rows in its middle. */
  List<HtmlTag> draw(GraphLayout.Box box, double radius) {
    var top =
        new GraphLayout.Point(box.x() + box.width() / 2, box.y() + (box.height() - height) / 2);
    return List.of(
        new HtmlTag("rect")
            .styled("box")
            .with("x", box.x())
            .with("y", box.y())
            .with("width", box.width())
            .with("height", box.height())
            .with("rx", radius),
        new HtmlTag("g").with("transform", "translate(" + top + ")").add(rows));
  }

  private static HtmlTag rule(String style, double left, double y) {
    return new HtmlTag("line")
        .styled(style)
        .with("x1", left)
        .with("x2", -left)
        .with("y1", y)
        .with("y2", y);
  }

  private void grow(double rowWidth, double rowHeight) {
    width = Math.max(width, rowWidth);
    height += rowHeight;
  }
}
