package dev.writ.server;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.base.Recovery;
import dev.writ.internal.base.Time;
import dev.writ.internal.call.ActiveCall;
import dev.writ.internal.call.CallTable;
import dev.writ.internal.call.Metadata;
import dev.writ.internal.message.Failure;
import dev.writ.internal.message.Payload;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.threads.Pace;
import dev.writ.internal.transport.Receiver;
import dev.writ.internal.wire.Request;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.Status;
import java.io.IOException;
import java.util.UUID;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * One call's life on the server. Its event loop owns the state; the handler's thread only posts
 * what happened. Whichever of the reply, a cancellation and the deadline reaches the loop first is
 * the answer. The call keeps its place in the budgets until its handler has returned.
 */
final class ServerCall extends HandlerContext implements Receiver, CallTable.Entry, Runnable {
  private enum Stage {
    QUEUED,
    /** With the executor, or in the handler. */
    DISPATCHED,
    /** Waiting for the handler's future or stream, or for an earlier attempt. */
    PENDING,
    FINISHED
  }

  private Stage stage = Stage.QUEUED;
  private boolean answered;
  private boolean abandoned;
  private boolean hasTurn;
  private @Nullable Payload arguments;
  private int bytes;
  private long arrival;
  private long start;
  private @Nullable ServerStreams streams;
  private ReplyCache.@Nullable Entry remembered;
  private @Nullable MethodThrottle throttle;

  ServerCall(ServerConnection connection, Request request) {
    super(connection, request);
  }

  RemoteMethod method() {
    return request.method().remote();
  }

  boolean isNonBlocking() {
    return request.method().isNonBlocking();
  }

  Pace pace() {
    return request.method().pace();
  }

  /** Whether its handler has lately been quick enough to run on the thread that read the call. */
  boolean isQuick() {
    return pace().isQuick(bytes);
  }

  @Nullable ServerStreams streams() {
    return streams;
  }

  @Override
  public void reject(Status status, String reason) {
    refuse(Failure.refused(status, "the server cannot take the arguments: " + reason));
  }

  private void refuse(Failure refusal) {
    connection.runtime.refused.increment();
    request.sendFailure(refusal);
  }

  @Override
  public void accept(Payload message) throws IOException {
    Failure refusal;
    try {
      bytes = message.size() + Metadata.footprint(request.metadata());
      refusal = connection.admission.admit(this, request.id(), bytes);
    } catch (Throwable e) {
      message.release();
      throw e;
    }
    if (refusal != null) {
      message.release();
      refuse(refusal);
      return;
    }
    arguments = message;
    arrival = now();
    connection.runtime.queued.increment();
    try {
      if (method().hasStream()) {
        streams = new ServerStreams(this);
      }
      if (method().resend() != RemoteMethod.Resend.TO_SAME_PROCESS || isFirstAttempt()) {
        connection.queue.add(this);
      }
    } catch (Throwable e) {
      cancel(null); // Closing the connection would not cancel an at-most-once call.
      throw e;
    }
  }

  /** A later attempt is not run: it gets the first one's reply, whenever that is ready. */
  private boolean isFirstAttempt() {
    UUID clientId = request.clientId();
    if (clientId == null) {
      return true;
    }
    ReplyCache.Claim claim =
        connection.runtime.replies.claim(
            connection.clientOf(clientId), request.id(), method(), request.resentUnder());
    if (claim instanceof ReplyCache.Earlier earlier) {
      stage = Stage.PENDING;
      var unused = earlier.reply().thenAccept(this::postReply);
      return false;
    }
    remembered = (ReplyCache.Entry) claim;
    return true;
  }

  boolean isQueued() {
    return stage == Stage.QUEUED;
  }

  void dispatched() {
    stage = Stage.DISPATCHED;
  }

  /** Runs on the handler's thread. */
  @Override
  public void run() {
    Runnable report;
    try {
      report = serveInTurn();
      if (report == null) {
        return;
      }
      if (!connection.channel().eventLoop().inEventLoop()) {
        connection.post(report);
        return;
      }
    } catch (Throwable e) {
      post(crashed(e), /* returned= */ true);
      return;
    }
    try {
      report.run();
    } catch (Throwable e) {
      connection.runtime.handlerLog.serverFailed(e);
      connection.abort(e); // The mailbox does the same when a posted report throws.
    }
  }

  /** Returns null if the call must wait for its turn, when it will be run again. */
  private @Nullable Runnable serveInTurn() {
    MethodThrottle turns = connection.runtime.throttleOf(this);
    throttle = turns;
    if (turns == null || (!hasTurn && turns.hasSmallResults())) {
      return serve();
    } else if (!hasTurn && !turns.tryStart(this)) {
      return null;
    }
    try {
      return serve();
    } finally {
      hasTurn = false;
      turns.ended(this);
    }
  }

  /** Runs a call that its method's throttle has kept waiting. */
  void resume() {
    hasTurn = true;
    try {
      connection.runtime.handlers.execute(this);
    } catch (Throwable e) {
      post(crashed(e), /* returned= */ true);
    }
  }

  void resultEncoded(int size) {
    if (throttle != null) {
      throttle.observe(size);
    }
  }

  /** Returns what the event loop is to do next. */
  private Runnable serve() {
    Failure unwanted = checkStillWanted();
    if (unwanted != null) {
      return () -> returned(new Reply.Failed(unwanted));
    } else if (connection.queue.isHeld()) {
      return this::putBack;
    }
    ActiveCall outer = enter();
    try {
      Invocation invocation = Invocation.of(this);
      Payload message = requireNonNull(arguments);
      connection.runtime.queued.decrement();
      arguments = null;
      invocation.perform(message);
      pace().ran(now() - start, bytes);
      if (invocation.hasReply() || isCancelled()) {
        request.releaseMemory(); // A closed server's loop may never finish the call.
      }
      return invocation;
    } finally {
      restore(outer);
    }
  }

  /** The reply for when our own code has thrown. Any thread may ask, and it never throws. */
  Reply crashed(Throwable thrown) {
    connection.runtime.handlerLog.serverFailed(thrown);
    tellEnd(Status.OVERLOADED, thrown, connection.runtime.callbacks);
    return Reply.CRASHED;
  }

  private @Nullable Failure checkStillWanted() {
    long now = now();
    start = now;
    long waited = now - arrival;
    if (isCancelled() || now >= expiry()) {
      return Failure.refused(
          Status.DEADLINE_EXCEEDED,
          "the call expired after " + Time.describe(waited) + " in the server's queue");
    }
    // Under overload every call would start just before its deadline, and none would finish in
    // time. So a call is refused if it has waited longer than it has left. One without a deadline,
    // as from Hadoop's own client, may wait for the silence timeout.
    long longest = expiry() == Time.NEVER ? connection.limits().silenceNanos() : expiry() - now;
    if (waited > longest && connection.runtime.hasQueue()) {
      return Failure.refused(
          Status.OVERLOADED, "the server's queue held the call for " + Time.describe(waited));
    }
    return null;
  }

  private void putBack() {
    if (answered) {
      returned(Reply.NEVER_STARTED);
    } else {
      stage = Stage.QUEUED;
      connection.queue.putBack(this);
    }
  }

  void refusedByExecutor(Throwable thrown) {
    Reply reply = Reply.CRASHED;
    try {
      String reason = "the server's executor refused the call with " + thrown.getClass().getName();
      reply = new Reply.Failed(Failure.refused(Status.OVERLOADED, reason));
    } finally {
      returned(reply);
    }
  }

  /**
   * The handler's thread is free again. With no reply, one is to come from a future or a stream.
   */
  void returned(@Nullable Reply reply) {
    assert connection.isOwner();
    try {
      if (reply != null) {
        reply(reply);
      } else if (stage == Stage.DISPATCHED) {
        stage = Stage.PENDING;
        if (answered) {
          finish(Reply.ABANDONED);
        }
      }
    } finally {
      connection.queue.returned();
    }
  }

  /** Ends the call from any thread. */
  void postReply(Reply reply) {
    post(reply, /* returned= */ false);
  }

  /** Tries again if memory has run out, since nothing else would end the call. */
  private void post(Reply reply, boolean returned) {
    for (int attempt = 1; ; attempt++) {
      try {
        connection.post(returned ? () -> returned(reply) : () -> reply(reply));
        return;
      } catch (VirtualMachineError e) {
        Recovery.pauseOrThrow(attempt, e);
      }
    }
  }

  private void reply(Reply reply) {
    assert connection.isOwner();
    Payload unsent = reply instanceof Reply.Result result ? result.payload() : null;
    try {
      finish(reply);
      if (!markAnswered()) {
        return;
      }
      if (reply instanceof Reply.Result result) {
        unsent = null;
        request.sendResult(result.payload());
        connection.callThrottle.update();
      } else if (reply instanceof Reply.Failed failed) {
        request.sendFailure(failed.failure());
      } else {
        requireNonNull(streams).endOfOutput();
      }
    } finally {
      if (unsent != null) {
        unsent.release();
      }
    }
  }

  @Override
  public void expire() {
    interruptWith(Status.DEADLINE_EXCEEDED, "the deadline passed on the server");
  }

  /** Cancels the call for a reason of the server's, and tells the client. */
  void interruptWith(Status status, String reason) {
    boolean neverRan = isQueued() && request.resentUnder().isEmpty();
    cancel(new Failure(status, neverRan ? Outcome.NOT_EXECUTED : Outcome.UNKNOWN, reason));
  }

  /** Stops serving the call, with an answer unless the client has given up. */
  void cancel(@Nullable Failure answer) {
    assert connection.isOwner();
    if (answered) {
      return;
    }
    try {
      if (answer != null) {
        request.sendFailure(answer);
      }
      Failure why = answer != null ? answer : Reply.CALLER_GONE;
      boolean expired = answer == null && now() >= expiry();
      Executor callbacks = connection.runtime.callbacks;
      tellEnd(expired ? Status.DEADLINE_EXCEEDED : why.status(), why.cause(), callbacks);
      tellHandler(callbacks);
      if (streams != null) {
        streams.stop(why);
      }
    } finally {
      markAnswered();
      if (stage == Stage.QUEUED) {
        finish(Reply.NEVER_STARTED);
        connection.queue.dropped();
      } else if (stage == Stage.PENDING) {
        finish(Reply.ABANDONED);
      } else {
        abandonArguments();
      }
    }
  }

  /** The caller has gone and the handler may never return, so its bytes are counted apart. */
  void abandonArguments() {
    if (stage == Stage.DISPATCHED && arguments == null && !abandoned) {
      connection.runtime.abandoned.add(method(), bytes);
      connection.memory().giveBack(bytes);
      abandoned = true;
    }
  }

  /** Returns whether the client was still waiting. */
  private boolean markAnswered() {
    if (answered) {
      return false;
    }
    answered = true;
    connection.calls.remove(request.id());
    return true;
  }

  private void finish(Reply reply) {
    if (stage == Stage.FINISHED) {
      return;
    }
    stage = Stage.FINISHED;
    try {
      long end = now();
      if (arguments != null) {
        arguments.release();
        arguments = null;
        start = end;
        connection.runtime.queued.decrement();
        connection.runtime.refused.add(reply instanceof Reply.Failed ? 1 : 0);
      }
      if (streams != null) {
        streams.stop(Reply.CALL_ENDED);
      }
      if (remembered != null) {
        remembered.complete(reply);
      }
      connection.runtime.slowCalls.ended(this, arrival, start, end);
    } finally {
      request.releaseMemory();
      if (abandoned) {
        connection.runtime.abandoned.remove(method(), bytes);
      } else {
        connection.memory().giveBack(bytes);
      }
      connection.admission.finished();
    }
  }
}
