package dev.writ.fuzz;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;

/** Jazzer's way in; see {@code bin/fuzz}. */
public final class Fuzzer {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /** Room for fixed buffers; and below, for inflating, which gives up to 1,032 bytes for one. */
  private static final long ALLOCATION_AT_ALL = 2 << 20;

  private static final long ALLOCATION_PER_BYTE = 4 << 10;

  private static Target target;

  private Fuzzer() {}

  public static void fuzzerInitialize(String[] arguments) throws IOException {
    target = warmed(arguments[0]);
  }

  public static void fuzzerTestOneInput(byte[] input) {
    check(target, input);
  }

  /** A target whose start-up is over, so that it counts against no input. */
  static Target warmed(String name) throws IOException {
    Target cold = Target.named(name);
    cold.seeds().forEach(cold::run);
    return cold;
  }

  static void check(Target target, byte[] input) {
    long most = ALLOCATION_AT_ALL + ALLOCATION_PER_BYTE * input.length;
    // Instrumenting a class for its first use allocates much, so only a second excess counts.
    boolean suspect = allocatedBy(target, input) > most;
    if (suspect && allocatedBy(target, input) > most) {
      throw new AssertionError(input.length + " bytes made it allocate over " + most);
    }
  }

  private static long allocatedBy(Target target, byte[] input) {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    target.run(input);
    return THREADS.getCurrentThreadAllocatedBytes() - before;
  }
}
