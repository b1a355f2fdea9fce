package dev.writ.server;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Whether a server wants calls, and who is to be told when that changes. Thread-safe. */
final class HealthState {
  private final Set<Runnable> listeners = ConcurrentHashMap.newKeySet();
  private volatile boolean wanted = true;
  private volatile boolean closing;

  boolean isServing() {
    return wanted && !closing;
  }

  boolean isClosing() {
    return closing;
  }

  void setServing(boolean serving) {
    wanted = serving;
    tellListeners();
  }

  void close() {
    closing = true;
    tellListeners();
  }

  private void tellListeners() {
    listeners.forEach(Runnable::run);
  }

  void addListener(Runnable listener) {
    listeners.add(listener);
  }

  void removeListener(Runnable listener) {
    listeners.remove(listener);
  }
}
