package dev.writ.client;

import dev.writ.internal.message.Failure;
import dev.writ.internal.security.ClientPolicy;
import dev.writ.internal.transport.Link;
import dev.writ.internal.transport.Receiver;
import dev.writ.internal.wire.ClientSession;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.Status;
import io.netty.channel.Channel;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a server: passes what arrives to the calls that are on it. Owned by the
 * router's event loop.
 */
final class Connection extends Link implements ClientSession.Events {
  final Endpoint endpoint;

  private final TargetRouter router;
  private final ClientSession session;
  private final ConnectionRenewal renewal = new ConnectionRenewal(this);
  private final List<ClientCall> calls = new ArrayList<>();
  private Instant expiry = Instant.MAX;
  private boolean ready;
  private boolean retired;
  private int framesHeard;
  private @Nullable Failure goodbye;

  Connection(Channel channel, Endpoint endpoint) {
    super(channel, endpoint.router.runtime.limits, endpoint.router.runtime.connectionBytes);
    this.endpoint = endpoint;
    this.router = endpoint.router;
    this.session = router.wire.open(this, router.clientId, this);
  }

  void start() {
    channel().pipeline().addLast(this);
    watch();
    ClientPolicy security = router.runtime.security;
    if (security == null) {
      session.start(null);
    } else {
      security.secure(
          this,
          router.wire.dialect(),
          endpoint.address.host(),
          router.runtime.callbacks,
          login -> {
            expiry = login.expiry();
            session.start(login);
          });
    }
  }

  @Override
  public void onReady() {
    ready = true;
    endpoint.connected(this);
    renewal.at(expiry);
  }

  int calls() {
    return calls.size();
  }

  /** Returns how many frames have arrived so far, for {@link #callExpired}. */
  int callStarted(ClientCall call) {
    assert router.isOwner();
    call.positionOnConnection = calls.size();
    calls.add(call);
    watch();
    return framesHeard;
  }

  /** On a wire without pongs, a dead connection shows only as a call that expires in silence. */
  void callExpired(int framesAtStart) {
    endpoint.avoid();
    if (framesAtStart == framesHeard && !session.hasPong() && !session.isMidMessage()) {
      retire();
    }
  }

  void callEnded(ClientCall call) {
    ClientCall last = calls.remove(calls.size() - 1);
    if (last != call) {
      last.positionOnConnection = call.positionOnConnection;
      calls.set(call.positionOnConnection, last);
    }
    closeIfUnused();
  }

  /** Takes no new calls, and closes after the last. */
  void retire() {
    assert router.isOwner();
    retired = true;
    endpoint.disconnected(this);
    closeIfUnused();
  }

  boolean isRetired() {
    return retired;
  }

  private void closeIfUnused() {
    if (retired && calls.isEmpty() && isOpen()) {
      router.post(() -> abort(new IOException("the connection is no longer needed")));
    }
  }

  @Override
  public void onDrain() {
    if (router.runtime.security == null) {
      retire();
    } else {
      renewal.now();
    }
  }

  private @Nullable ClientCall find(long callId) {
    framesHeard++;
    ClientCall call = router.find(callId);
    return call != null && call.connection() == this ? call : null;
  }

  @Override
  public @Nullable Receiver onResult(long callId) {
    return find(callId) instanceof UnaryCall call ? call : null;
  }

  @Override
  public @Nullable Receiver onItem(long callId) {
    return find(callId) instanceof StreamCall call ? call : null;
  }

  @Override
  public void onEnd(long callId) {
    if (find(callId) instanceof StreamCall call) {
      call.endOfItems();
    }
  }

  @Override
  public void onCredit(long callId, int bytes) {
    ClientCall call = find(callId);
    if (call != null && call.upload != null) {
      call.upload.addCredit(bytes, throttle());
    }
  }

  @Override
  public void onFailure(long callId, Failure failure) {
    ClientCall call = find(callId);
    if (call == null) {
      return;
    }
    if (!retired) {
      endpoint.answered();
      if (Retries.meansTryElsewhere(failure)) {
        endpoint.avoid();
        router.serverRefused();
      }
    }
    call.detach();
    router.retryOrFail(call, router.retries.afterAnswer(call, this, failure), failure);
  }

  @Override
  public void onGoodbye(Failure failure) {
    goodbye = failure;
    abort(new IOException(failure.message()));
  }

  @Override
  protected ClientSession session() {
    return session;
  }

  @Override
  protected boolean hasCalls() {
    return !calls.isEmpty();
  }

  @Override
  protected boolean expectsPeer() {
    return !ready || super.expectsPeer();
  }

  @Override
  protected void readFailed(Throwable cause) {
    abort(cause);
  }

  @Override
  protected void closed(Throwable cause) {
    renewal.stop();
    if (!ready) {
      endpoint.connectFailed(
          goodbye != null
              ? explain(goodbye).with(Outcome.NOT_EXECUTED)
              : Dialer.failure(endpoint, cause));
      return;
    }
    Failure failure =
        goodbye != null
            ? explain(goodbye)
            : new Failure(
                    Status.UNAVAILABLE,
                    Outcome.UNKNOWN,
                    "the connection to " + endpoint + " was lost: " + Dialer.describe(cause))
                .causedBy(cause);
    endpoint.disconnected(this);
    for (ClientCall call : TargetRouter.oldestFirst(calls)) {
      Failure its = call.detach() ? failure : failure.with(Outcome.NOT_EXECUTED);
      router.retryOrFail(call, router.retries.afterLoss(call, this, its), its);
    }
  }

  private Failure explain(Failure theirs) {
    return new Failure(
        theirs.status(), theirs.outcome(), endpoint + " ended the connection: " + theirs.message());
  }
}
