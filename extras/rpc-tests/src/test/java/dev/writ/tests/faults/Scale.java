package dev.writ.tests.faults;

import dev.writ.testkit.ForkedServer;
import dev.writ.testkit.ServerSetup;

/** The long tests run briefly in a build, and at full size with {@code -Dwrit.full}. */
final class Scale {
  static final boolean FULL = Boolean.getBoolean("writ.full");

  private Scale() {}

  static int pick(int brief, int full) {
    return FULL ? full : brief;
  }

  /** Tracking every buffer would cost more than the work that is measured. */
  static ForkedServer measured(Class<? extends ServerSetup> setup, String... options) {
    ForkedServer server =
        ForkedServer.of(setup).jvmOptions(options).jvmOptions("-XX:+ExitOnOutOfMemoryError");
    return FULL
        ? server.jvmOptions(
            "-XX:TieredStopAtLevel=4", "-da:dev.writ...", "-Dio.netty.leakDetection.level=disabled")
        : server;
  }
}
