package dev.writ.names.protocol;

import dev.writ.names.Entry;
import dev.writ.names.NameEvent.Change;
import java.time.Duration;
import java.util.List;

/** An item of a watch's stream. */
public sealed interface Update {
  /** How often a quiet stream shows that it is alive, with {@link Changes} that hold none. */
  Duration HEARTBEAT = Duration.ofSeconds(1);

  /** A part of a snapshot. A watcher whose stream breaks before the last part drops the others. */
  record Snapshot(List<Entry> entries, boolean last, Position at) implements Update {}

  /** The watcher's changes up to a position, from which it can resume. */
  record Changes(List<Change> changes, Position upTo) implements Update {}
}
