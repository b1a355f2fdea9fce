package dev.writ.internal.threads;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.writ.internal.base.ThreadHome;
import dev.writ.internal.base.Time;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes named threads and keeps track of them, so that closing can wait until they are gone. */
public final class Threads implements ThreadFactory {
  private final String name;
  private final boolean daemon;
  private final boolean forIo;
  private final ThreadHome home;
  private final AtomicInteger made = new AtomicInteger();
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

  private Threads(String name, boolean daemon, boolean forIo, ThreadHome home) {
    this.name = name;
    this.daemon = daemon;
    this.forIo = forIo;
    this.home = home;
  }

  /** Makes daemon threads, with the context class loader that is current now. */
  public static Threads daemons(String name) {
    return new Threads(name, /* daemon= */ true, /* forIo= */ false, ThreadHome.ofCaller());
  }

  static Threads forIo(String name, boolean daemon, ThreadHome home) {
    return new Threads(name, daemon, /* forIo= */ true, home);
  }

  /** Java 17 has no {@code Thread.isVirtual}. */
  static boolean isVirtual(Thread thread) {
    return thread.getClass().getName().endsWith("VirtualThread");
  }

  /** Starts one thread, which takes only its group and context class loader from this one. */
  public static void start(String name, boolean daemon, Runnable task) {
    ThreadHome.ofCaller().start(name, daemon, task);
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
    Thread thread = forIo ? ioThread(task) : home.newThread(task);
    threads.add(home.adopt(thread, name + "-" + made.incrementAndGet(), daemon));
    return thread;
  }

  /** Netty's threads always inherit their maker's thread-locals, so a clean thread makes them. */
  private Thread ioThread(Runnable task) {
    FutureTask<Thread> make = new FutureTask<>(() -> new IoThread(task));
    Thread maker = home.newThread(make);
    maker.start();
    Uninterruptibles.joinUninterruptibly(maker);
    return requireNonNull(Futures.getUnchecked(make));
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
