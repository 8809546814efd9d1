package dev.landfall.cli.internal.report;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** An element of HTML or SVG. It escapes all text and all attributes, so none becomes markup. */
public final class HtmlTag {
  private final String name;
  private final StringBuilder attributes = new StringBuilder();
  private final StringBuilder content = new StringBuilder();

  public HtmlTag(String name) {
    this.name = name;
  }

  public static HtmlTag of(String name, String text) {
    return new HtmlTag(name).text(text);
  }

  /** Returns a table of the style {@code kind}, which scrolls sideways if it must. */
  public static HtmlTag table(String kind, List<String> heads, List<HtmlTag> rows) {
    HtmlTag head = new HtmlTag("tr").add(heads.stream().map(each -> of("th", each)).toList());
    return new HtmlTag("div")
        .styled("scrolls")
        .add(
            new HtmlTag("table")
                .styled(kind)
                .add(new HtmlTag("thead").add(head))
                .add(new HtmlTag("tbody").add(rows)));
  }

  public HtmlTag with(String attribute, String value) {
    attributes.append(' ').append(attribute).append("=\"").append(escape(value)).append('"');
    return this;
  }

  public HtmlTag with(String attribute, double pixels) {
    return with(attribute, pixels(pixels));
  }

  public HtmlTag styled(String classes) {
    return with("class", classes);
  }

  public HtmlTag text(String text) {
    content.append(escape(text));
    return this;
  }

  /** Adds the child as it is now. */
  public HtmlTag add(HtmlTag child) {
    content.append(child);
    return this;
  }

  public HtmlTag add(List<HtmlTag> children) {
    children.forEach(content::append);
    return this;
  }

  public static String pixels(double value) {
    return BigDecimal.valueOf(value)
        .setScale(2, RoundingMode.HALF_UP)
        .stripTrailingZeros()
        .toPlainString();
  }

  @Override
  public String toString() {
    return "<" + name + attributes + ">" + content + "</" + name + ">";
  }

  private static String escape(String text) {
    return Printable.of(text)
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }
}
