package dev.writ.server;

import dev.writ.internal.base.Limits;
import dev.writ.internal.call.SharedSettings;
import dev.writ.internal.message.Budget;
import dev.writ.internal.message.Buffers;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.ring.SharedConnections;
import dev.writ.internal.stream.StreamBudget;
import dev.writ.internal.threads.WorkerPool;
import dev.writ.rpc.Interceptor;
import io.netty.util.concurrent.Ticker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * What all connections of one server share to run calls: threads, budgets and remembered replies.
 */
final class ServerRuntime {
  final Ticker clock;
  final Limits limits;
  final Budget calls;
  final Budget memory;
  final List<Interceptor> interceptors;
  final StreamBudget streams;
  final ReplyBudget replyBudget;
  final AbandonedArguments abandoned;
  final HandlerThreads handlers;
  final ReplyCache replies;
  final HandlerLog handlerLog = new HandlerLog();
  final SlowCalls slowCalls;
  final SharedConnections sharedConnections;
  final LongAdder queued = new LongAdder();
  final LongAdder refused = new LongAdder();

  /**
   * For streams and cancel actions, which must go on while every handler thread is waiting for
   * them.
   */
  final WorkerPool callbacks;

  private final Map<RemoteMethod, MethodThrottle> throttles = new ConcurrentHashMap<>();

  ServerRuntime(
      SharedSettings settings,
      @Nullable Integer handlerThreads,
      @Nullable Executor executor,
      Duration slowCall) {
    Reply.prepare();
    long heap = Runtime.getRuntime().maxMemory();
    clock = settings.clock();
    limits = settings.limits(heap);
    calls = new Budget(limits.calls());
    memory = new Budget(limits.bufferedBytes());
    interceptors = settings.interceptors();
    streams = new StreamBudget(memory);
    replyBudget = new ReplyBudget(memory, heap, Buffers.maxDirectMemory());
    abandoned = new AbandonedArguments(memory.limit());
    handlers = new HandlerThreads(handlerThreads, executor);
    callbacks = new WorkerPool("writ-server-callback", WorkerPool.AS_MANY_AS_BLOCK);
    sharedConnections = new SharedConnections(settings.maxSharedConnections(), callbacks);
    slowCalls = new SlowCalls(slowCall, callbacks);
    replies = new ReplyCache(heap / 32, clock::nanoTime);
  }

  /** Whether there are more calls than threads, so that some must be waiting. */
  boolean hasQueue() {
    return calls.used() > handlers.limit();
  }

  /** Null if the user has said how many handlers run, or if the call waits for a stream. */
  @Nullable MethodThrottle throttleOf(ServerCall call) {
    if (!handlers.isElastic() || call.isNonBlocking() || call.streams() != null) {
      return null;
    }
    MethodThrottle known = throttles.get(call.method()); // Unlike computeIfAbsent, never locks.
    return known != null
        ? known
        : throttles.computeIfAbsent(call.method(), unused -> new MethodThrottle(replyBudget));
  }

  void close() {
    throttles.values().forEach(MethodThrottle::close);
    handlers.close(/* interrupt= */ calls.used() > 0);
    callbacks.close();
  }
}
