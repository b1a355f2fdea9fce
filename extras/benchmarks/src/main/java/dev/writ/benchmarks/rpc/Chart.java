package dev.writ.benchmarks.rpc;

import com.google.common.collect.Lists;
import com.google.common.xml.XmlEscapers;
import java.util.List;
import java.util.Map;

/** The headline figures as SVG: a panel of bars for each cell, each on its own scale from zero. */
final class Chart {
  private static final int COLUMNS = 2;
  private static final int MARGIN = 16;
  private static final int PANEL_WIDTH = 440;
  private static final int LABEL_WIDTH = 150;
  private static final int LONGEST_BAR = 210;
  private static final int LINE = 17;

  private static final String FRAME =
      """
      <svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" font-family="sans-serif" \
      font-size="12" fill="#1f2328">
      <rect width="100%%" height="100%%" fill="#fff"/>
      %s</svg>
      """;

  private final StringBuilder body = new StringBuilder();

  private Chart() {}

  static String of(String setup, Map<Cell, List<Result>> cells) {
    Chart chart = new Chart();
    int y = MARGIN + LINE;
    chart.text(MARGIN, y, "font-size=\"14\"", setup);
    for (List<List<Result>> row : Lists.partition(List.copyOf(cells.values()), COLUMNS)) {
      int tallest = 0;
      for (int column = 0; column < row.size(); column++) {
        chart.panel(MARGIN + column * PANEL_WIDTH, y + 2 * LINE, row.get(column));
        tallest = Math.max(tallest, row.get(column).size());
      }
      y += (tallest + 2) * LINE;
    }
    return FRAME.formatted(2 * MARGIN + COLUMNS * PANEL_WIDTH, y + MARGIN, chart.body);
  }

  private void panel(int x, int y, List<Result> results) {
    Cell cell = results.get(0).cell();
    Metric metric = cell.headline();
    String remark = metric.higherIsBetter() ? "" : ": " + metric.title() + ", less is better";
    text(x, y, "font-weight=\"bold\"", cell.title() + remark);
    double largest = results.stream().mapToDouble(Result::headline).max().orElseThrow();
    for (Result result : results) {
      y += LINE;
      int length = (int) Math.round(LONGEST_BAR * result.headline() / largest);
      text(x + LABEL_WIDTH - 6, y, "text-anchor=\"end\"", result.peer().title());
      bar(x + LABEL_WIDTH, y, length, result.peer().rivals().isEmpty() ? "#afb8c1" : "#0969da");
      text(x + LABEL_WIDTH + length + 5, y, "fill=\"#57606a\"", metric.format(result.headline()));
    }
  }

  private void bar(int x, int baseline, int length, String colour) {
    body.append(
        "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"12\" fill=\"%s\"/>\n"
            .formatted(x, baseline - 10, length, colour));
  }

  private void text(int x, int y, String style, String text) {
    String escaped = XmlEscapers.xmlContentEscaper().escape(text);
    body.append("<text x=\"%s\" y=\"%s\" %s>%s</text>\n".formatted(x, y, style, escaped));
  }
}
