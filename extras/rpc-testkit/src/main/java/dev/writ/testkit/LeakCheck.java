package dev.writ.testkit;

import io.netty.util.ResourceLeakDetector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Fails a test class that leaks a network buffer: {@code @ExtendWith(LeakCheck.class)}.
 *
 * <p>It turns on tracking of every buffer for the rest of this JVM's life, and so in each {@link
 * ForkedServer} started from then on, which reports its own leaks when it is closed.
 */
public final class LeakCheck implements BeforeAllCallback, AfterAllCallback {
  private static final BlockingQueue<String> REPORTS = new LinkedBlockingQueue<>();

  @Override
  public void beforeAll(ExtensionContext context) {
    ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.PARANOID);
    Leaks.reportTo(REPORTS::add);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    Leaks.sweep();
    List<String> reports = new ArrayList<>();
    REPORTS.drainTo(reports);
    if (!reports.isEmpty()) {
      throw new AssertionError(String.join("\n", reports));
    }
  }
}
