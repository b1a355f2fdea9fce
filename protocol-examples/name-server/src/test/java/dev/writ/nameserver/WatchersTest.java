package dev.writ.nameserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.names.Entry;
import dev.writ.names.NameEvent.Change;
import dev.writ.names.Names;
import dev.writ.names.protocol.Position;
import dev.writ.names.protocol.Update;
import dev.writ.nameserver.registry.Command;
import dev.writ.nameserver.registry.Registry;
import dev.writ.nameserver.registry.Write;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Flow;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WatchersTest {
  private final Registry registry = new Registry();
  private final Queue<Runnable> thread = new ArrayDeque<>();
  private final Watchers watchers = new Watchers(registry, thread::add);

  @Test
  void everyWatcherGetsJustItsChangesOnceAndInOrderHoweverTheThreadsInterleave() {
    Random random = new Random(1);
    List<String> prefixes = List.of("/", "/a", "/a/b", "/ab");
    List<Client> clients =
        prefixes.stream().map(prefix -> watch(prefix, registry.position())).toList();
    List<Change> all = new ArrayList<>();
    for (int step = 0; step < 20_000; step++) {
      switch (random.nextInt(8)) {
        case 0, 1 -> {
          Entry entry = bind(prefixes.get(1 + random.nextInt(3)) + "/" + step);
          all.add(new Change(registry.position().revision(), entry, true));
        }
        case 2 -> clients.get(random.nextInt(clients.size())).subscription.request(1);
        case 3 -> watchers.heartbeat();
        default -> Stream.ofNullable(thread.poll()).forEach(Runnable::run);
      }
    }
    clients.forEach(client -> client.subscription.request(Long.MAX_VALUE));
    settle();

    for (int i = 0; i < clients.size(); i++) {
      String prefix = prefixes.get(i);
      assertThat(
              clients.get(i).updates.stream().flatMap(u -> ((Update.Changes) u).changes().stream()))
          .isEqualTo(all.stream().filter(c -> Names.covers(prefix, c.entry().name())).toList());
    }
  }

  @Test
  void onlyAWatcherThatFallsBehindOnItsOwnNamesIsReset() {
    Client stalled = watch("/busy", registry.position());
    Client quiet = watch("/quiet", registry.position());
    quiet.subscription.request(Long.MAX_VALUE);
    for (int i = 0; i < 100_001; i++) {
      bind("/busy/" + i);
      settle();
    }
    Entry news = bind("/quiet");
    stalled.subscription.request(Long.MAX_VALUE);
    settle();

    assertThat(quiet.updates)
        .containsExactly(
            new Update.Changes(List.of(new Change(100_002, news, true)), registry.position()));
    List<Update.Snapshot> parts =
        stalled.updates.stream().map(Update.Snapshot.class::cast).toList();
    assertThat(parts.stream().mapToInt(part -> part.entries().size()).sum()).isEqualTo(100_001);
    assertThat(parts.stream().filter(Update.Snapshot::last)).containsExactly(parts.get(100));
  }

  @Test
  void theApplyingThreadTellsAFewWatchersItselfAndLeavesACrowdToTheOther() {
    Client one = watch("/one", registry.position());
    List<Client> crowd =
        Stream.generate(() -> watch("/many", registry.position())).limit(20).toList();
    Stream.concat(Stream.of(one), crowd.stream()).forEach(client -> client.subscription.request(1));
    settle();

    bind("/one");
    bind("/many");
    assertThat(one.updates).hasSize(1);
    assertThat(crowd).allMatch(client -> client.updates.isEmpty());
    settle();
    assertThat(crowd).allMatch(client -> client.updates.size() == 1);
  }

  @Test
  void cancelledAndDismissedWatchersAreForgotten() {
    Client cancelled = watch("/a", null);
    Client dismissed = watch("/a", null);
    cancelled.subscription.cancel();
    watchers.close();
    Client late = watch("/a", null);

    assertThat(watchers.count()).isZero();
    assertThat(cancelled.failure).isNull();
    assertThat(List.of(dismissed.failure, late.failure))
        .allMatch(e -> e.getMessage().contains("shutting down"));
  }

  private Entry bind(String name) {
    Entry entry = Entry.of(name, "h:1");
    registry.apply(new Write(null, new Command.Bind(List.of(entry))), 1);
    watchers.changed();
    return entry;
  }

  private Client watch(String prefix, Position after) {
    Client client = new Client();
    watchers.watch(prefix, after).subscribe(client);
    settle();
    return client;
  }

  private void settle() {
    while (!thread.isEmpty()) {
      thread.poll().run();
    }
  }

  private static final class Client implements Flow.Subscriber<Update> {
    final List<Update> updates = new ArrayList<>();
    Flow.Subscription subscription;
    Throwable failure;

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      this.subscription = subscription;
    }

    @Override
    public void onNext(Update update) {
      updates.add(update);
    }

    @Override
    public void onError(Throwable failure) {
      this.failure = failure;
    }

    @Override
    public void onComplete() {}
  }
}
