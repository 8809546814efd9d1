package dev.landfall.cli.internal.report;

import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Lays rows out as a table of plain text. */
public final class Columns {
  private Columns() {}

  /**
   * The first {@code textColumns} are flush left, and the others, numbers, flush right. Each cell
   * is made {@link Printable}.
   */
  public static String align(List<List<String>> cells, int textColumns) {
    List<List<String>> rows =
        cells.stream().map(row -> row.stream().map(Printable::of).toList()).toList();
    StringJoiner format = new StringJoiner("  ");
    for (int column = 0; column < rows.get(0).size(); column++) {
      int at = column;
      int width = Math.max(1, rows.stream().mapToInt(row -> row.get(at).length()).max().orElse(0));
      format.add("%" + (column < textColumns ? -width : width) + "s");
    }
    return rows.stream()
        .map(row -> format.toString().formatted(row.toArray()).stripTrailing())
        .collect(Collectors.joining(System.lineSeparator(), "", System.lineSeparator()));
  }
}
