package dev.writ.cli.names;

import static java.util.stream.Collectors.joining;

import dev.writ.names.Entry;
import dev.writ.names.Names;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Help.Ansi;

/** Prints aligned columns, a page at a time; they widen when a later page needs it. One thread. */
final class TextTable {
  private final PrintWriter out;
  private final int[] widths;
  private final List<List<String>> pending = new ArrayList<>();

  TextTable(PrintWriter out, String... headings) {
    this.out = out;
    this.widths = new int[headings.length];
    row((Object[]) headings);
  }

  static TextTable ofEntries(PrintWriter out) {
    return new TextTable(out, "NAME", "ADDRESS", "WEIGHT", "LEASE", "METADATA");
  }

  void entries(List<Entry> entries) {
    for (Entry entry : entries) {
      row(
          entry.name(),
          entry.target(),
          entry.weight(),
          entry.isLeased() ? entry.leaseTime().toSeconds() + "s" : "-",
          entry.metadata().entrySet().stream().map(Object::toString).collect(joining(" ")));
    }
    print();
  }

  void row(Object... values) {
    List<String> cells = new ArrayList<>();
    for (int i = 0; i < values.length; i++) {
      cells.add(Names.printable(values[i].toString()));
      widths[i] = Math.max(widths[i], width(cells.get(i)));
    }
    pending.add(cells);
  }

  void print() {
    for (List<String> cells : pending) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < cells.size(); i++) {
        line.append(cells.get(i)).append(" ".repeat(widths[i] - width(cells.get(i)) + 2));
      }
      out.println(line.toString().stripTrailing());
    }
    pending.clear();
  }

  /** Columns on a terminal, where a Chinese character takes two. */
  private static int width(String text) {
    // Picocli would read @|...|@ as its markup.
    return Ansi.OFF.new Text(text.replace('|', '!')).getCJKAdjustedLength();
  }
}
