package dev.landfall.cli.internal.explain;

import dev.landfall.cli.internal.report.Printable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** An element of HTML or SVG. It escapes all text and all attributes, so none becomes markup. */
final class Tag {
  private final String name;
  private final StringBuilder attributes = new StringBuilder();
  private final StringBuilder content = new StringBuilder();

  Tag(String name) {
    this.name = name;
  }

  static Tag of(String name, String text) {
    return new Tag(name).text(text);
  }

  Tag with(String attribute, String value) {
    attributes.append(' ').append(attribute).append("=\"").append(escape(value)).append('"');
    return this;
  }

  Tag with(String attribute, double pixels) {
    return with(attribute, pixels(pixels));
  }

  Tag styled(String classes) {
    return with("class", classes);
  }

  Tag text(String text) {
    content.append(escape(text));
    return this;
  }

  /** Adds the child as it is now. */
  Tag add(Tag child) {
    content.append(child);
    return this;
  }

  Tag add(List<Tag> children) {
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
