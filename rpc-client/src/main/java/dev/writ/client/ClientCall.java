package dev.writ.client;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.base.Time;
import dev.writ.internal.call.CallTable;
import dev.writ.internal.call.Metadata;
import dev.writ.internal.message.Failure;
import dev.writ.internal.message.Payload;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.threads.Mailbox;
import dev.writ.internal.threads.StackRoom;
import dev.writ.internal.transport.Outbox;
import dev.writ.internal.transport.Receiver;
import dev.writ.internal.wire.OutgoingCall;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.Status;
import java.io.IOException;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * One call over all its attempts. The caller's thread prepares it; from then on its router's event
 * loop owns it. A reply, the deadline, a cancellation and a lost connection all arrive there, so
 * the first of them ends the call and the loop always knows whether it was sent.
 */
abstract class ClientCall extends Mailbox.Task implements OutgoingCall, Receiver, CallTable.Entry {
  final TargetRouter router;
  final RemoteMethod method;

  private Payload arguments = Payload.empty();
  private Map<String, String> metadata = Map.of();
  private long started;
  private long expiry;

  /**
   * The time that {@link #sendOn} has read, while it runs, so that the wire need not read it again.
   */
  private long sendingAt = Time.NEVER;

  boolean waitsForReady;

  long id;

  /** Where its {@link Connection} keeps it. */
  int positionOnConnection;

  /** Whether the router has counted the call in. */
  boolean admitted;

  /** Null until an attempt has failed or the call has had to wait. */
  @Nullable Attempts attempts;

  /** The stream parameter, if there is one. */
  @Nullable Upload upload;

  private @Nullable Connection connection;
  private Outbox.@Nullable Queued unsent;
  private int framesAtStart;
  private boolean done;

  ClientCall(TargetRouter router, RemoteMethod method) {
    StackRoom.checkForPost();
    this.router = router;
    this.method = method;
  }

  /** Returns what the proxy's method returns. */
  abstract @Nullable Object start() throws Throwable;

  /** Hands over the failure, on the event loop. */
  abstract void failed(Failure failure);

  /** Encodes the arguments now, because the caller may reuse them as soon as the proxy returns. */
  final void prepare(
      @Nullable Object[] given,
      Map<String, String> entries,
      boolean waitForReady,
      long timeoutNanos,
      long inheritedExpiry) {
    metadata = entries;
    waitsForReady = waitForReady;
    started = router.now();
    expiry = Math.min(Time.after(started, timeoutNanos), inheritedExpiry);
    try {
      if (!entries.isEmpty()) {
        Metadata.check(entries);
      }
      if (method.takesStream()) {
        upload =
            new Upload(
                this,
                (Flow.Publisher<?>)
                    requireNonNull(given[method.streamParameter()], "a stream cannot be null"));
      }
      Payload encoded = router.wire.writeArguments(method, method.withoutStream(given));
      // A stream that nobody subscribes to is never sent, and so never released.
      arguments = this instanceof StreamCall ? encoded.moveToHeap() : encoded;
    } catch (Throwable e) {
      throw Failure.ofCodec("write", "the arguments", e, Outcome.NOT_EXECUTED).toException(where());
    }
  }

  /** Posted to the event loop to start the call. */
  @Override
  public void run() {
    if (!done) {
      router.start(this);
    }
  }

  @Override
  protected final void crashed(Throwable thrown) {
    abort(Failure.ofCodec("send", "the call", thrown, Outcome.NOT_EXECUTED));
  }

  final Attempts attempts() {
    if (attempts == null) {
      attempts = new Attempts();
    }
    return attempts;
  }

  final @Nullable Connection connection() {
    return connection;
  }

  void sendOn(Connection chosen) {
    long now = router.now();
    if (now >= expiry) {
      fail(
          Failure.refused(
              Status.DEADLINE_EXCEEDED,
              "the deadline passed before the call was sent, "
                  + Time.describe(now - started)
                  + " after it was made"
                  + attempts().describeLastFailure()));
      return;
    }
    sendingAt = now;
    connection = chosen;
    framesAtStart = chosen.callStarted(this);
    try {
      unsent = chosen.session().sendCall(this);
    } catch (IOException e) {
      detach();
      fail(Failure.ofCodec("send", "the call", e, Outcome.NOT_EXECUTED));
    } finally {
      sendingAt = Time.NEVER;
    }
  }

  /** Whether an item has gone either way, after which the call cannot start again. */
  boolean hasStreamed() {
    return upload != null && upload.isStarted();
  }

  /** Ends the current attempt, and returns whether the server may have got all of it. */
  final boolean detach() {
    assert router.isOwner();
    Connection from = connection;
    if (from == null) {
      return false;
    }
    boolean delivered = unsent == null || !unsent.withdraw();
    if (unsent != null && !delivered && unsent.isBegun()) {
      from.session().sendCancel(id); // The server holds the first parts.
    }
    connection = null;
    unsent = null;
    from.callEnded(this);
    return delivered;
  }

  @Override
  public final void reject(Status status, String reason) {
    abort(new Failure(status, Outcome.EXECUTED, "the client cannot take the reply: " + reason));
  }

  @Override
  public final void expire() {
    String stage =
        connection == null
            ? "a connection" + attempts().describeLastFailure()
            : "a reply from " + connection.endpoint;
    if (connection != null) {
      connection.callExpired(framesAtStart);
    }
    abort(
        Failure.refused(
            Status.DEADLINE_EXCEEDED,
            "the deadline passed after "
                + Time.describe(router.now() - started)
                + " of waiting for "
                + stage));
  }

  /** Gives the call up from any thread. */
  final void cancel(String reason) {
    router.post(() -> abort(Failure.refused(Status.CANCELLED, reason)));
  }

  /**
   * Gives the call up on this side, and tells the server. If the server may have received it, an
   * outcome of {@code NOT_EXECUTED} becomes {@code UNKNOWN}.
   */
  final void abort(Failure failure) {
    if (done) {
      return;
    }
    Connection from = connection;
    boolean delivered = detach();
    if (delivered) {
      requireNonNull(from).session().sendCancel(id);
    }
    fail(
        delivered && failure.outcome() == Outcome.NOT_EXECUTED
            ? failure.with(Outcome.UNKNOWN)
            : failure);
  }

  /** Ends a call that is on no connection. */
  final void fail(Failure failure) {
    if (!done) {
      Failure overAll = attempts == null ? failure : attempts.overAll(failure);
      try {
        finish();
      } finally {
        failed(overAll);
      }
    }
  }

  final void finishSuccessfully() {
    requireNonNull(connection).endpoint.succeeded();
    detach();
    finish();
  }

  private void finish() {
    done = true;
    router.finished(this);
    arguments.release();
    arguments = Payload.empty();
    if (upload != null) {
      upload.stop();
    }
  }

  final long started() {
    return started;
  }

  final boolean isDone() {
    return done;
  }

  /** Makes the exception on the thread that will see it. */
  final Throwable exceptionFor(Failure failure) {
    Throwable declared = method.exceptions().rebuild(failure);
    return declared != null ? declared : failure.toException(where());
  }

  final String where() {
    return method + " at " + router;
  }

  @Override
  public final long id() {
    return id;
  }

  @Override
  public final RemoteMethod method() {
    return method;
  }

  @Override
  public final Payload arguments() {
    return arguments;
  }

  @Override
  public final long expiry() {
    return expiry;
  }

  @Override
  public final int timeoutMillis() {
    return timeoutMillisAt(sendingAt != Time.NEVER ? sendingAt : router.now());
  }

  @Override
  public final Map<String, String> metadata() {
    return metadata;
  }

  @Override
  public final OptionalLong resentUnder() {
    return attempts == null ? OptionalLong.empty() : attempts.cacheId;
  }
}
