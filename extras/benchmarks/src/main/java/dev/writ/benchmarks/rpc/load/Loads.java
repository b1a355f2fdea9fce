package dev.writ.benchmarks.rpc.load;

import dev.writ.benchmarks.rpc.load.Framework.AsyncCaller;
import dev.writ.benchmarks.rpc.load.Framework.Caller;
import dev.writ.benchmarks.rpc.load.Framework.Client;
import dev.writ.benchmarks.rpc.load.Load.Loop;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.HdrHistogram.SingleWriterRecorder;
import org.jspecify.annotations.Nullable;

/** The patterns of calls. Each checks every reply. */
public final class Loads {
  /** More items than any run has time for. */
  public static final int ENDLESS = Integer.MAX_VALUE;

  private static final int SMALL_ITEMS_PER_TALLY = 100;

  private Loads() {}

  /** Threads that share a client, each calling again as soon as it has its reply. */
  public static Load callers(int threads) {
    return (payload, newClient) -> {
      Client client = newClient.call();
      List<Object> values = payload.samples();
      List<Loop> loops = new ArrayList<>();
      for (int i = 0; i < threads; i++) {
        loops.add(inTurn(List.of(client.caller(payload.shape())), new Samples(values, i)));
      }
      return loops;
    };
  }

  /** Like {@link #callers}, beside others that send records to slow handlers and are not timed. */
  public static Load mixed(int quickThreads, int slowThreads) {
    return (payload, newClient) -> {
      Client client = newClient.call();
      List<Loop> loops = new ArrayList<>(callers(quickThreads).prepare(payload, () -> client));
      List<Object> records = Payload.RECORD.samples();
      for (int i = 0; i < slowThreads; i++) {
        Caller caller = client.caller(Payload.RECORD.shape());
        Samples samples = new Samples(records, i);
        loops.add(
            meter -> {
              while (meter.running()) {
                timedEcho(caller, samples.next());
              }
            });
      }
      return loops;
    };
  }

  /** Like {@link #callers}, but each thread goes round its share of many separate clients. */
  public static Load connections(int connections, int threads) {
    return (payload, newClient) -> {
      List<Object> values = payload.samples();
      List<Loop> loops = new ArrayList<>();
      for (int i = 0; i < threads; i++) {
        List<Caller> share = new ArrayList<>();
        for (int next = i; next < connections; next += threads) {
          Caller caller = newClient.call().caller(payload.shape());
          timedEcho(caller, values.get(0)); // Connects now, and not in a rush of all at once.
          share.add(caller);
        }
        loops.add(inTurn(share, new Samples(values, i)));
      }
      return loops;
    };
  }

  /** Asynchronous calls, each of which starts the next when it completes. */
  public static Load futures(int inFlight) {
    return (payload, newClient) -> {
      AsyncCaller caller = newClient.call().asyncCaller(payload.shape());
      List<Object> values = payload.samples();
      return List.of(
          meter -> {
            List<Chain> chains = new ArrayList<>();
            for (int i = 0; i < inFlight; i++) {
              chains.add(new Chain(caller, new Samples(values, i), meter));
            }
            chains.forEach(Chain::send);
            chains.forEach(chain -> chain.ended.join());
          });
    };
  }

  /** One caller that keeps to a timetable. */
  public static Load steady(int callsPerSecond) {
    return (payload, newClient) -> {
      Caller caller = newClient.call().caller(payload.shape());
      Samples samples = new Samples(payload.samples(), 0);
      long period = 1_000_000_000 / callsPerSecond;
      return List.of(
          meter -> {
            SingleWriterRecorder latencies = meter.newRecorder();
            for (long due = System.nanoTime(); meter.running(); due += period) {
              while (due - System.nanoTime() > 0) {
                LockSupport.parkNanos(due - System.nanoTime());
              }
              latencies.recordValue(timedEcho(caller, samples.next()));
            }
          });
    };
  }

  /** One call, to be sure of a connection, and then none. */
  public static Load idle() {
    return (payload, newClient) -> {
      Caller caller = newClient.call().caller(payload.shape());
      Object request = payload.samples().get(0);
      return List.of(
          meter -> {
            timedEcho(caller, request);
            meter.awaitStop();
          });
    };
  }

  /** One call, made at once. */
  public static Load firstCall() {
    return (payload, newClient) -> {
      timedEcho(newClient.call().caller(payload.shape()), payload.samples().get(0));
      return List.of();
    };
  }

  /** Threads that each read stream after stream. An item counts as a call, and has no latency. */
  public static Load streams(int threads, int itemsEach) {
    return (payload, newClient) -> {
      Client client = newClient.call();
      List<Object> values = payload.samples();
      int itemsPerTally = payload == Payload.SMALL ? SMALL_ITEMS_PER_TALLY : 1;
      return Collections.<Loop>nCopies(
          threads,
          meter -> {
            SingleWriterRecorder tally = meter.newRecorder();
            while (meter.running()) {
              Items items = new Items(new Samples(values, 0), meter, tally, itemsPerTally);
              client.stream(payload, itemsEach, items);
              if (meter.running()) {
                Samples.check(itemsEach, items.received);
              }
            }
          });
    };
  }

  /**
   * One caller beside large calls on the same client. For each large call it records the slowest
   * small one, which a percentile over all the small ones would hide.
   */
  public static Load behind(Payload large) {
    return (payload, newClient) -> {
      Client client = newClient.call();
      Caller smallCaller = client.caller(payload.shape());
      Caller largeCaller = client.caller(large.shape());
      Samples smallSamples = new Samples(payload.samples(), 0);
      Samples largeSamples = new Samples(large.samples(), 0);
      return List.of(
          meter -> {
            SingleWriterRecorder latencies = meter.newRecorder();
            while (meter.running()) {
              var largeCall = new FutureTask<>(() -> timedEcho(largeCaller, largeSamples.next()));
              new Thread(largeCall, "large-caller").start();
              long slowest = 0;
              do {
                slowest = Math.max(slowest, timedEcho(smallCaller, smallSamples.next()));
              } while (!largeCall.isDone());
              largeCall.get();
              latencies.recordValue(slowest);
            }
          });
    };
  }

  private static Loop inTurn(List<Caller> callers, Samples samples) {
    return meter -> {
      SingleWriterRecorder latencies = meter.newRecorder();
      for (int i = 0; meter.running(); i = i + 1 == callers.size() ? 0 : i + 1) {
        latencies.recordValue(timedEcho(callers.get(i), samples.next()));
      }
    };
  }

  private static long timedEcho(Caller caller, Object request) throws Exception {
    long start = System.nanoTime();
    Object reply = caller.echo(request);
    long nanos = System.nanoTime() - start;
    Samples.check(request, reply);
    return nanos;
  }

  /** One call in flight at a time. Its state passes from thread to thread with that call. */
  private static final class Chain implements BiConsumer<Object, @Nullable Throwable> {
    final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();
    private final AsyncCaller caller;
    private final Samples samples;
    private final Meter meter;
    private final SingleWriterRecorder latencies;
    private Object request;
    private long start;

    Chain(AsyncCaller caller, Samples samples, Meter meter) {
      this.caller = caller;
      this.samples = samples;
      this.meter = meter;
      this.latencies = meter.newRecorder();
      this.request = samples.next();
    }

    void send() {
      start = System.nanoTime();
      caller.echo(request, this);
    }

    @Override
    public void accept(Object reply, @Nullable Throwable failure) {
      if (failure != null) {
        ended.completeExceptionally(failure);
        return;
      }
      try {
        latencies.recordValue(System.nanoTime() - start);
        Samples.check(request, reply);
        request = samples.next();
        if (meter.running()) {
          send();
        } else {
          ended.complete(null);
        }
      } catch (RuntimeException | Error e) {
        ended.completeExceptionally(e);
      }
    }
  }

  /** Checks and counts the items of one stream, which arrive one at a time. */
  private static final class Items implements Predicate<Object> {
    private final Samples expected;
    private final Meter meter;
    private final SingleWriterRecorder tally;
    private final int itemsPerTally;
    int received;

    Items(Samples expected, Meter meter, SingleWriterRecorder tally, int itemsPerTally) {
      this.expected = expected;
      this.meter = meter;
      this.tally = tally;
      this.itemsPerTally = itemsPerTally;
    }

    @Override
    public boolean test(Object item) {
      Samples.check(expected.next(), item);
      if (++received % itemsPerTally != 0) {
        return true;
      }
      tally.recordValueWithCount(0, itemsPerTally);
      return meter.running();
    }
  }
}
