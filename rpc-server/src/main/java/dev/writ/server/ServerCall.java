package dev.writ.server;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.call.ActiveCall;
import dev.writ.internal.call.CallTable;
import dev.writ.internal.call.Failure;
import dev.writ.internal.call.Time;
import dev.writ.internal.hadoop.HadoopRuntime;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.transport.Payload;
import dev.writ.internal.transport.Receiver;
import dev.writ.internal.wire.Request;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.Status;
import java.io.IOException;
import java.net.SocketAddress;
import java.security.Principal;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One call's life on the server. Its event loop owns the state; the handler's thread only posts
 * what happened. Whichever of the reply, a cancellation and the deadline reaches the loop first is
 * the answer. The call keeps its place in the budgets until its handler has returned.
 */
final class ServerCall extends CancellableCall implements Receiver, CallTable.Entry, Runnable {
  private enum Stage {
    QUEUED,
    /** With the executor, or in the handler. */
    DISPATCHED,
    /** Waiting for the handler's future or stream, or for an earlier attempt. */
    PENDING,
    FINISHED
  }

  final ServerConnection connection;
  final Request request;

  private Stage stage = Stage.QUEUED;
  private boolean answered;
  private @Nullable Payload arguments;
  private int bytes;
  private long arrival;
  private long start;
  private @Nullable ServerStreams streams;
  private ReplyCache.@Nullable Entry remembered;

  ServerCall(ServerConnection connection, Request request) {
    this.connection = connection;
    this.request = request;
  }

  RemoteMethod method() {
    return request.method().remote();
  }

  boolean isNonBlocking() {
    return request.method().isNonBlocking();
  }

  boolean isOf(Dispatcher dispatcher) {
    return connection.dispatcher == dispatcher;
  }

  @Nullable ServerStreams streams() {
    return streams;
  }

  @Override
  public void reject(Status status, String reason) {
    connection.dispatcher.refused.increment();
    request.sendFailure(Failure.refused(status, "the server cannot take the arguments: " + reason));
  }

  @Override
  public void accept(Payload message) throws IOException {
    Failure refusal;
    try {
      refusal = connection.admit(this, request.id(), message.size());
    } catch (IOException e) {
      message.release();
      throw e;
    }
    if (refusal != null) {
      message.release();
      connection.dispatcher.refused.increment();
      request.sendFailure(refusal);
      return;
    }
    arguments = message;
    bytes = message.size();
    arrival = Time.now();
    connection.dispatcher.queued.increment();
    if (method().hasStream()) {
      streams = new ServerStreams(this);
    }
    if (method().resend() != RemoteMethod.Resend.TO_SAME_PROCESS || isFirstAttempt()) {
      connection.queue.add(this);
    }
  }

  /** If it is not, the call is answered by what the earlier attempt does or did. */
  private boolean isFirstAttempt() {
    UUID clientId = request.clientId();
    if (clientId == null) {
      return true;
    }
    ReplyCache.Claim claim =
        connection.dispatcher.replies.claim(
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
    Failure unwanted = checkStillWanted();
    if (unwanted != null) {
      toLoop(() -> notStarted(unwanted));
    } else if (connection.queue.isHeld()) {
      connection.post(this::putBack);
    } else {
      ActiveCall outer = enter();
      try {
        Payload message = requireNonNull(arguments);
        arguments = null;
        connection.dispatcher.queued.decrement();
        Invocation invocation = Invocation.of(this);
        invocation.perform(message);
        toLoop(invocation);
      } finally {
        restore(outer);
      }
    }
  }

  private @Nullable Failure checkStillWanted() {
    long now = Time.now();
    start = now;
    long waited = now - arrival;
    if (isCancelled() || now >= expiry()) {
      return Failure.refused(
          Status.DEADLINE_EXCEEDED,
          "the call expired after " + Time.describe(waited) + " in the server's queue");
    }
    // Under overload every call would start just before its deadline, and none would finish in
    // time. Hadoop's own client does not tell its deadline.
    long longest = expiry() == Time.NEVER ? connection.limits().silenceNanos() : expiry() - now;
    if (waited > longest && connection.dispatcher.hasQueue()) {
      return Failure.refused(
          Status.OVERLOADED, "the server's queue held the call for " + Time.describe(waited));
    }
    return null;
  }

  private void toLoop(Runnable event) {
    if (connection.channel().eventLoop().inEventLoop()) {
      event.run();
    } else {
      connection.post(event);
    }
  }

  private void putBack() {
    if (answered) {
      notStarted(Failure.refused(Status.CANCELLED, "the call was cancelled"));
    } else {
      stage = Stage.QUEUED;
      connection.queue.putBack(this);
    }
  }

  void notStarted(Failure refusal) {
    returned(new Reply.Failed(refusal));
  }

  /**
   * The handler's thread is free again. With no reply, one is to come from a future or a stream.
   */
  void returned(@Nullable Reply reply) {
    if (reply != null) {
      reply(reply);
    } else if (stage == Stage.DISPATCHED) {
      stage = Stage.PENDING;
      if (answered) {
        abandon();
      }
    }
    connection.queue.returned();
  }

  /** Ends the call from any thread. */
  void postReply(Reply reply) {
    connection.post(() -> reply(reply));
  }

  private void reply(Reply reply) {
    finish(reply);
    boolean wanted = markAnswered();
    if (reply instanceof Reply.Result result) {
      Failure noRoom = connection.checkRoomForReply(result.payload().size());
      if (wanted && noRoom == null) {
        request.sendResult(result.payload());
        connection.throttle();
        return;
      }
      result.payload().release();
      if (wanted) {
        request.sendFailure(requireNonNull(noRoom));
      }
    } else if (wanted && reply instanceof Reply.Failed failed) {
      request.sendFailure(failed.failure());
    } else if (wanted) {
      requireNonNull(streams).endOfOutput();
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
    if (answered) {
      return;
    }
    if (answer != null) {
      request.sendFailure(answer);
    }
    tellHandler(connection.dispatcher.callbacks);
    if (streams != null) {
      streams.stop(
          answer != null
              ? answer
              : new Failure(Status.CANCELLED, Outcome.UNKNOWN, "the caller is gone"));
    }
    markAnswered();
    if (stage == Stage.QUEUED) {
      finish(new Reply.Failed(Failure.refused(Status.CANCELLED, "the call was cancelled")));
      connection.queue.dropped();
    } else if (stage == Stage.PENDING) {
      abandon();
    }
  }

  /** A cancelled call's future may never complete, so it is not waited for. */
  private void abandon() {
    finish(
        new Reply.Failed(
            new Failure(
                Status.CANCELLED,
                Outcome.UNKNOWN,
                "an earlier attempt was cancelled while it ran")));
  }

  /** Returns whether the client was still waiting. */
  private boolean markAnswered() {
    if (answered) {
      return false;
    }
    answered = true;
    connection.answered(request.id());
    return true;
  }

  private void finish(Reply reply) {
    if (stage == Stage.FINISHED) {
      return;
    }
    stage = Stage.FINISHED;
    if (remembered != null) {
      remembered.complete(reply);
    }
    long end = Time.now();
    if (arguments != null) {
      arguments.release();
      arguments = null;
      start = end;
      connection.dispatcher.queued.decrement();
      connection.dispatcher.refused.add(reply instanceof Reply.Failed ? 1 : 0);
    }
    connection.dispatcher.slowCalls.ended(this, arrival, start, end);
    if (streams != null) {
      streams.stop(new Failure(Status.CANCELLED, Outcome.EXECUTED, "the call has ended"));
    }
    connection.memory().giveBack(bytes);
    connection.finished();
  }

  @Override
  protected void runAsCaller(Runnable task) {
    HadoopRuntime hadoop = request.method().hadoop();
    if (hadoop == null) {
      task.run();
    } else {
      connection.hadoopCaller.run(hadoop, this, task);
    }
  }

  @Override
  public long expiry() {
    return request.expiry();
  }

  @Override
  public Optional<Principal> principal() {
    return connection.principal();
  }

  @Override
  public Optional<String> claimedUser() {
    return Optional.ofNullable(request.claimedUser());
  }

  @Override
  public SocketAddress peer() {
    return connection.peer;
  }

  @Override
  public Map<String, String> metadata() {
    return request.metadata();
  }
}
