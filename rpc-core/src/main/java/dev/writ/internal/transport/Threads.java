package dev.writ.internal.transport;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.writ.internal.call.SubjectContext;
import dev.writ.internal.call.Time;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Makes named threads and keeps track of them, so that closing can wait until they are gone. */
final class Threads implements ThreadFactory {
  private final String name;
  private final boolean daemon;
  private final boolean forIo;
  private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
  private final @Nullable SubjectContext owner = SubjectContext.capture();
  private final AtomicInteger made = new AtomicInteger();
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

  Threads(String name, boolean daemon, boolean forIo) {
    this.name = name;
    this.daemon = daemon;
    this.forIo = forIo;
  }

  /** A thread that must never block. */
  static final class IoThread extends FastThreadLocalThread {
    IoThread(Runnable task) {
      super(task);
    }
  }

  @Override
  public Thread newThread(Runnable task) {
    threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
    // It will serve all callers, so it must not inherit the user of the one that it was made for.
    Thread thread = owner == null ? make(task) : owner.run(() -> make(task));
    thread.setName(name + "-" + made.incrementAndGet());
    thread.setDaemon(daemon);
    thread.setContextClassLoader(loader);
    threads.add(thread);
    return thread;
  }

  private Thread make(Runnable task) {
    return forIo ? new IoThread(task) : new FastThreadLocalThread(task);
  }

  void interruptOthers() {
    threads.stream().filter(thread -> thread != Thread.currentThread()).forEach(Thread::interrupt);
  }

  void joinOthers(long deadline) {
    for (Thread thread : threads) {
      if (thread != Thread.currentThread()) {
        Uninterruptibles.joinUninterruptibly(thread, deadline - Time.now(), NANOSECONDS);
      }
    }
  }
}
