package dev.writ.server;

import dev.writ.internal.call.Limits;
import dev.writ.internal.call.SharedSettings;
import dev.writ.internal.call.Time;
import dev.writ.internal.transport.Budget;
import dev.writ.internal.transport.WorkerPool;
import dev.writ.rpc.Interceptor;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * What all connections of one server share to run calls: threads, budgets and remembered replies.
 */
final class Dispatcher {
  private static final int DEFAULT_THREADS = 256;

  /** Enough to keep a few handlers busy while their replies go round through the event loop. */
  private static final int FEWEST_DISPATCHED = 8;

  final Limits limits;
  final Budget calls;
  final Budget memory;
  final List<Interceptor> interceptors;
  final Executor handlers;
  final ReplyCache replies;
  final HandlerLog handlerLog = new HandlerLog();
  final SlowCalls slowCalls;
  final LongAdder queued = new LongAdder();
  final LongAdder refused = new LongAdder();

  /**
   * For streams and cancel actions, which must go on while every handler thread is waiting for
   * them.
   */
  final WorkerPool callbacks;

  /** How many of one connection's calls may be with the executor; the rest wait their turn. */
  final int dispatchedPerConnection;

  private final int threads;
  private final WorkerPool ownHandlers;

  Dispatcher(
      SharedSettings settings,
      @Nullable Integer handlerThreads,
      @Nullable Executor executor,
      Duration slowCall) {
    long heap = Runtime.getRuntime().maxMemory();
    limits = settings.limits(heap);
    calls = new Budget(limits.calls());
    memory = new Budget(limits.bufferedBytes());
    interceptors = settings.interceptors();
    threads = handlerThreads != null ? handlerThreads : DEFAULT_THREADS;
    ownHandlers = new WorkerPool("writ-handler", threads);
    handlers = executor != null ? executor : ownHandlers;
    boolean sizeUnknown = executor != null && handlerThreads == null;
    dispatchedPerConnection =
        sizeUnknown ? Integer.MAX_VALUE : Math.max(threads, FEWEST_DISPATCHED);
    callbacks = new WorkerPool("writ-server-callback", WorkerPool.AS_MANY_AS_BLOCK);
    slowCalls = new SlowCalls(slowCall, callbacks);
    replies = new ReplyCache(heap / 32, Time::now);
  }

  /** Whether there are more calls than threads, so that some must be waiting. */
  boolean hasQueue() {
    return calls.used() > threads;
  }

  void close() {
    if (calls.used() > 0) {
      ownHandlers.interruptTasks();
    }
    ownHandlers.close();
    callbacks.close();
  }
}
