package dev.landfall.cli.internal.explain;

import dev.landfall.cli.internal.report.Printable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** An element of HTML or SVG. It escapes all text and all attributes, so none becomes markup. */
final class HtmlTag {
  private final String name;
  private final StringBuilder attributes = new StringBuilder();
  private final StringBuilder content = new StringBuilder();

  HtmlTag(String name) {
    this.name = name;
  }

  static HtmlTag of(String name, String text) {
    return new HtmlTag(name).text(text);
  }

  HtmlTag with(String attribute, String value) {
    attributes.append(' ').append(attribute).append("=\"").append(escape(value)).append('"');
    return this;
  }

  HtmlTag with(String attribute, double pixels) {
    return with(attribute, pixels(pixels));
  }

  HtmlTag styled(String classes) {
    return with("class", classes);
  }

  HtmlTag text(String text) {
    content.append(escape(text));
    return this;
  }

  /** Adds the child as it is now. */
  HtmlTag add(HtmlTag child) {
    content.append(child);
    return this;
  }

  HtmlTag add(List<HtmlTag> children) {
    children.forEach(content::append);
    return this;
  }

  static String pixels(double value) {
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
