package dev.writ.names;

import java.util.List;

/** What a watcher is told: first a {@link Reset}, then every {@link Change} in order. */
public sealed interface NameEvent {
  /** How many changes the whole registry had seen at this event. */
  long revision();

  /**
   * Everything below the prefix, in place of whatever the watcher knew. It comes again only if the
   * changes in between are lost: the watcher fell far behind, or the registry was wiped or
   * restored.
   */
  record Reset(long revision, List<Entry> entries) implements NameEvent {}

  /** An entry was bound, in place of any with its name and address, or it was unbound. */
  record Change(long revision, Entry entry, boolean bound) implements NameEvent {}
}
