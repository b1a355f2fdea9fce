package dev.writ.benchmarks.rpc;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** Reads what this JVM uses. It belongs to a worker's main thread, whose allocation it omits. */
final class Sampler {
  private final OperatingSystemMXBean system =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
  private final ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
  private Map<Long, Long> allocatedByThread = Map.of();
  private long nanos = System.nanoTime();
  private long cpuNanos;
  private long compilerNanos;

  Sample next(Histogram latencies) {
    long previousNanos = nanos;
    long previousCpuNanos = cpuNanos;
    long previousCompilerNanos = compilerNanos;
    nanos = System.nanoTime();
    cpuNanos = system.getProcessCpuTime();
    compilerNanos = ManagementFactory.getCompilationMXBean().getTotalCompilationTime() * 1_000_000;
    return new Sample(
        nanos - previousNanos,
        cpuNanos - previousCpuNanos,
        compilerNanos - previousCompilerNanos,
        newlyAllocated(),
        latencies.getTotalCount(),
        latencies.getValueAtPercentile(50),
        latencies.getValueAtPercentile(99));
  }

  private long newlyAllocated() {
    long[] ids = threads.getAllThreadIds();
    long[] totals = threads.getThreadAllocatedBytes(ids);
    Map<Long, Long> previous = allocatedByThread;
    allocatedByThread = new HashMap<>();
    long sum = 0;
    for (int i = 0; i < ids.length; i++) {
      if (totals[i] >= 0 && ids[i] != Thread.currentThread().getId()) {
        sum += totals[i] - previous.getOrDefault(ids[i], 0L);
        allocatedByThread.put(ids[i], totals[i]);
      }
    }
    return sum;
  }
}
