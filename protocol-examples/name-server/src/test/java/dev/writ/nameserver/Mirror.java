package dev.writ.nameserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.writ.names.Entry;
import dev.writ.names.NameEvent;
import dev.writ.names.NameListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.awaitility.core.ConditionFactory;

/** A watcher's copy of the registry, and every event that made it. */
public final class Mirror implements NameListener {
  private final Map<List<String>, Entry> entries = new HashMap<>();
  private final List<NameEvent> events = new ArrayList<>();

  /** Waits long enough for a busy machine. */
  public static ConditionFactory patiently() {
    return await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .atMost(Duration.ofSeconds(60));
  }

  @Override
  public synchronized void onEvent(NameEvent event) {
    events.add(event);
    if (event instanceof NameEvent.Reset reset) {
      entries.clear();
      reset.entries().forEach(entry -> entries.put(key(entry), entry));
    } else if (event instanceof NameEvent.Change change) {
      entries.compute(key(change.entry()), (key, old) -> change.bound() ? change.entry() : null);
    }
  }

  public synchronized List<NameEvent> events() {
    return List.copyOf(events);
  }

  public List<NameEvent> resets() {
    return events().stream().filter(NameEvent.Reset.class::isInstance).toList();
  }

  /** Waits until it holds just these entries. */
  public void awaitEqualTo(List<Entry> expected) {
    patiently().until(() -> !events().isEmpty());
    patiently().untilAsserted(() -> assertThat(entries()).isEqualTo(Set.copyOf(expected)));
  }

  private synchronized Set<Entry> entries() {
    return Set.copyOf(entries.values());
  }

  private static List<String> key(Entry entry) {
    return List.of(entry.name(), entry.target());
  }
}
