package dev.writ.testkit;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.concurrent.ThreadFactory;

/** The kit's threads, none of which keeps a JVM alive. */
final class Daemons {
  private Daemons() {}

  static ThreadFactory named(String name) {
    return new ThreadFactoryBuilder().setDaemon(true).setNameFormat("testkit-" + name).build();
  }

  static Thread start(String name, Runnable task) {
    Thread thread = named(name).newThread(task);
    thread.start();
    return thread;
  }
}
