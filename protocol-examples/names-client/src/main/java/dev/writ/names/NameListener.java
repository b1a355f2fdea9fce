package dev.writ.names;

/** Receives the events of one watch, one at a time. */
@FunctionalInterface
public interface NameListener {
  /** May block; the events that follow then wait at the server. */
  void onEvent(NameEvent event);

  /** The registry is out of reach, and the watch will try again. Must return quickly. */
  default void onOutage(Throwable cause) {}

  /** The registry answers again after an outage. Any events that were missed come next. */
  default void onResume() {}
}
