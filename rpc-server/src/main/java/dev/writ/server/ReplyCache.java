package dev.writ.server;

import static java.util.concurrent.TimeUnit.MINUTES;

import com.google.common.collect.MapMaker;
import dev.writ.internal.message.Failure;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.Status;
import java.security.Principal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;

/**
 * Remembers at-most-once calls, running or finished, so that one which is sent again gets the first
 * attempt's reply. To stay bounded it forgets the oldest, and keeps each client's highest forgotten
 * id. A call that may be one of those is answered as unknown and does not run. Guarded by its own
 * monitor.
 */
final class ReplyCache {
  private static final long KEPT_NANOS = MINUTES.toNanos(10);
  private static final int RECENT_CLIENTS = 16_384;
  private static final int ENTRY_BYTES = 256;

  private static final Earlier FORGOTTEN =
      Earlier.failed(
          new Failure(
              Status.UNAVAILABLE,
              Outcome.UNKNOWN,
              "the connection was lost, and the server has since restarted or forgotten whether the call ran"));

  private final long capacity;
  private final LongSupplier clock;

  /**
   * Keeps a client only while a connection, an entry or {@link #recent} refers to it. Hadoop's
   * retries bring no cache id, so a retry from a forgotten client would run again.
   */
  private final Map<ClientKey, Client> clients = new MapMaker().weakValues().makeMap();

  private final Set<Client> recent = new LinkedHashSet<>();
  private final Map<Key, Entry> entries = new HashMap<>();
  private final Deque<Entry> finished = new ArrayDeque<>();
  private long bytes;

  ReplyCache(long capacity, LongSupplier clock) {
    this.capacity = capacity;
    this.clock = clock;
  }

  /** What is known of one client. A restart, or forgetting the client, changes its cache id. */
  static final class Client {
    final UUID id;
    final long cacheId = ThreadLocalRandom.current().nextLong();

    /** A call with a higher id and no entry has never run. */
    private long highestForgotten = Long.MIN_VALUE;

    /**
     * A first attempt with an id up to this may arrive after its own retry has run, so it must not
     * run.
     */
    private long highestForgottenResend = Long.MIN_VALUE;

    private Client(UUID id) {
      this.id = id;
    }
  }

  /** A client picks its own id, so only with its principal does that keep replies apart. */
  private record ClientKey(Optional<Principal> principal, UUID id) {}

  private record Key(Client client, long callId) {}

  /** Either the right to run a call, or the reply of an attempt that had it. */
  sealed interface Claim {}

  record Earlier(CompletableFuture<Reply> reply) implements Claim {
    private static Earlier failed(Failure failure) {
      return new Earlier(CompletableFuture.completedFuture(new Reply.Failed(failure)));
    }
  }

  final class Entry implements Claim {
    private final Key key;
    private final RemoteMethod method;
    private final boolean resent;
    private final CompletableFuture<Reply> reply = new CompletableFuture<>();
    private long size;
    private long finishedAt;

    private Entry(Key key, RemoteMethod method, boolean resent) {
      this.key = key;
      this.method = method;
      this.resent = resent;
    }

    /** Keeps a copy of the reply; a payload stays the caller's to release. */
    void complete(Reply original) {
      Reply copy = copyOf(original);
      if (copy instanceof Reply.Failed failed
          && failed.failure().outcome() == Outcome.NOT_EXECUTED) {
        withdraw(this);
      } else {
        size = sizeOf(copy);
        keep(this);
      }
      reply.complete(copy);
    }
  }

  synchronized Client client(Optional<Principal> principal, UUID id) {
    Client client = clients.computeIfAbsent(new ClientKey(principal, id), key -> new Client(id));
    markRecent(client);
    return client;
  }

  private void markRecent(Client client) {
    recent.remove(client);
    recent.add(client);
    if (recent.size() > RECENT_CLIENTS) {
      recent.remove(recent.iterator().next());
    }
  }

  synchronized Claim claim(
      Client client, long callId, RemoteMethod method, OptionalLong resentUnder) {
    forgetOldest();
    markRecent(client);
    boolean resent = resentUnder.isPresent();
    Key key = new Key(client, callId);
    Entry entry = entries.get(key);
    if (entry != null) {
      return entry.method == method
          ? new Earlier(entry.reply)
          : Earlier.failed(
              Failure.refused(
                  Status.BAD_MESSAGE, "call id " + callId + " was used for another method"));
    }
    boolean neverRan =
        resent
            ? resentUnder.getAsLong() == client.cacheId && callId > client.highestForgotten
            : callId > client.highestForgottenResend;
    if (!neverRan) {
      return FORGOTTEN;
    }
    entry = new Entry(key, method, resent);
    entries.put(key, entry);
    return entry;
  }

  private Reply copyOf(Reply reply) {
    if (reply instanceof Reply.Result result) {
      int size = result.payload().size();
      try {
        return size <= capacity / 4 ? new Reply.Result(result.payload().onHeap()) : tooLarge(size);
      } catch (OutOfMemoryError e) {
        return tooLarge(size);
      }
    }
    Failure failure = ((Reply.Failed) reply).failure();
    return new Reply.Failed(
        new Failure(
            failure.status(),
            failure.outcome(),
            failure.message(),
            failure.classNames(),
            null,
            failure.fields()));
  }

  private static Reply tooLarge(int size) {
    return new Reply.Failed(
        new Failure(
            Status.UNAVAILABLE,
            Outcome.EXECUTED,
            "the connection was lost, and the result of "
                + size
                + " bytes was too large to remember"));
  }

  private static long sizeOf(Reply reply) {
    if (reply instanceof Reply.Result result) {
      return ENTRY_BYTES + (long) result.payload().size();
    }
    Failure failure = ((Reply.Failed) reply).failure();
    byte[] fields = failure.fields();
    return 2L * (ENTRY_BYTES + String.valueOf(failure.message()).length())
        + (fields == null ? 0 : fields.length);
  }

  private synchronized void withdraw(Entry entry) {
    entries.remove(entry.key);
  }

  private synchronized void keep(Entry entry) {
    entry.finishedAt = clock.getAsLong();
    finished.add(entry);
    bytes += entry.size;
    forgetOldest();
  }

  private void forgetOldest() {
    long tooOld = clock.getAsLong() - KEPT_NANOS;
    while (!finished.isEmpty() && (bytes > capacity || finished.element().finishedAt < tooOld)) {
      Entry entry = finished.remove();
      Client client = entry.key.client();
      entries.remove(entry.key);
      bytes -= entry.size;
      client.highestForgotten = Math.max(client.highestForgotten, entry.key.callId());
      if (entry.resent) {
        client.highestForgottenResend = Math.max(client.highestForgottenResend, entry.key.callId());
      }
    }
  }
}
