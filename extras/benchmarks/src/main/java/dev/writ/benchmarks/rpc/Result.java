package dev.writ.benchmarks.rpc;

import com.google.common.math.Quantiles;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;

/**
 * One peer's runs in one cell.
 *
 * @param started when the command that measured them began
 * @param setup the JDK, machine and options
 */
record Result(String started, String setup, Cell cell, Peer peer, List<Run> runs) {
  /** NaN if any run lacks the figure. */
  double median(Metric metric) {
    return Quantiles.median().compute(values(metric).toArray());
  }

  double headline() {
    return median(cell.headline());
  }

  /** The range of the headline figure, as a share of its median. */
  double spread() {
    DoubleSummaryStatistics range = values(cell.headline()).summaryStatistics();
    return (range.getMax() - range.getMin()) / headline();
  }

  /** How many times better than the other's its figure is. */
  double leadOver(Result other, Metric metric) {
    double ratio = median(metric) / other.median(metric);
    return metric.higherIsBetter() ? ratio : 1 / ratio;
  }

  private DoubleStream values(Metric metric) {
    return runs.stream().mapToDouble(metric::of);
  }
}
