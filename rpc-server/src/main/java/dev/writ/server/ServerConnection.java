package dev.writ.server;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.writ.internal.base.Printable;
import dev.writ.internal.base.Time;
import dev.writ.internal.call.CallTable;
import dev.writ.internal.hadoop.HadoopCaller;
import dev.writ.internal.message.Failure;
import dev.writ.internal.protocol.ProtocolId;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.threads.Mailbox;
import dev.writ.internal.transport.Link;
import dev.writ.internal.transport.Receiver;
import dev.writ.internal.wire.Request;
import dev.writ.internal.wire.ServerSession;
import dev.writ.internal.wire.ServerWire;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.Status;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.security.Principal;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client's connection: passes its frames to its calls, and holds the parts that admit, queue,
 * throttle and drain them. Owned by its event loop.
 */
final class ServerConnection extends Link implements ServerSession.Events {
  private static final Logger log = LoggerFactory.getLogger(ServerConnection.class);

  final ServerRuntime runtime;
  final CallAdmission admission;
  final CallQueue queue;
  final CallThrottle callThrottle;
  final ConnectionDrain drain;
  final ReplyBudget.Share replyBudget;
  final SocketAddress peer;
  final HadoopCaller hadoopCaller = new HadoopCaller();

  /** The calls whose client still awaits an answer. */
  final CallTable<ServerCall> calls;

  /** Null on a server without security. */
  @Nullable CallerRights rights;

  private final Mailbox mailbox;
  private ServerSession session;
  private ReplyCache.@Nullable Client client;
  private @Nullable Future<?> handshakeTimer;

  ServerConnection(
      Channel channel,
      List<ServerWire> wires,
      ServerRuntime runtime,
      Consumer<ServerConnection> whenGone) {
    super(channel, runtime.limits, runtime.memory);
    this.runtime = runtime;
    // A Unix domain socket's client has no address of its own.
    peer =
        channel.remoteAddress() instanceof InetSocketAddress tcp
            ? tcp
            : UnixDomainSocketAddress.of("");
    EventLoop loop = channel.eventLoop();
    mailbox = new Mailbox(loop, this::abort);
    calls = new CallTable<>(loop);
    admission = new CallAdmission(this, runtime.calls);
    queue = new CallQueue(runtime.handlers, loop, mailbox);
    callThrottle = new CallThrottle(this);
    drain = new ConnectionDrain(this, whenGone);
    replyBudget = runtime.replyBudget.newShare(memory());
    session = new WireChooser(this, wires);
    handshakeTimer = loop.schedule(this::checkHandshake, limits().silenceNanos() / 2, NANOSECONDS);
    channel.closeFuture().addListener(closed -> drain.advance());
  }

  /** Runs a task on the event loop, after those posted before it. Any thread may call this. */
  void post(Runnable task) {
    mailbox.execute(task);
  }

  ServerSession useWire(ServerWire wire) {
    session = wire.accept(this, this);
    return session;
  }

  Optional<Principal> principal() {
    return rights == null || rights.grants == null
        ? Optional.empty()
        : Optional.of(rights.grants.caller());
  }

  @Override
  public boolean isAuthenticated() {
    return rights != null && rights.grants != null;
  }

  @Override
  public @Nullable Failure denial(ProtocolId protocol, String method) {
    return rights == null || rights.grants == null ? null : rights.grants.denial(protocol, method);
  }

  private void checkHandshake() {
    handshakeTimer = null;
    if (!session.isEstablished()) {
      sayGoodbye(
          Status.DEADLINE_EXCEEDED,
          "the handshake took over " + Time.describe(limits().silenceNanos() / 2));
    }
  }

  @Override
  public long cacheId(UUID clientId) {
    return clientOf(clientId).cacheId;
  }

  ReplyCache.Client clientOf(UUID id) {
    if (client == null || !client.id.equals(id)) {
      client = runtime.replies.client(principal(), id);
    }
    return client;
  }

  @Override
  public @Nullable Receiver onCall(Request request) {
    if (rights != null && rights.lapsed) {
      return null;
    }
    // The wires have asked already, but only by the names that the client gave.
    Failure denial = rights == null ? null : rights.denial(request.method().remote());
    if (denial != null) {
      request.sendFailure(denial);
      return null;
    }
    return new ServerCall(this, request);
  }

  @Override
  public void onCancel(long callId) {
    ServerCall call = calls.get(callId);
    if (call != null) {
      call.cancel(null);
    }
  }

  private @Nullable ServerStreams streamsOf(long callId) {
    ServerCall call = calls.get(callId);
    return call == null ? null : call.streams();
  }

  @Override
  public @Nullable Receiver onItem(long callId) {
    return streamsOf(callId);
  }

  @Override
  public void onEnd(long callId) {
    ServerStreams streams = streamsOf(callId);
    if (streams != null) {
      streams.endOfInput();
    }
  }

  @Override
  public void onCredit(long callId, int bytes) {
    ServerStreams streams = streamsOf(callId);
    if (streams != null) {
      streams.addCredit(bytes);
    }
  }

  @Override
  protected ServerSession session() {
    return session;
  }

  @Override
  protected boolean hasCalls() {
    return !calls.isEmpty();
  }

  @Override
  protected boolean expectsPeer() {
    return super.expectsPeer() || !outbox().isEmpty();
  }

  @Override
  protected void sent() {
    callThrottle.update();
    if (isOpen()) {
      if (!outbox().isEmpty()) {
        watch();
      } else if (drain.hasBegun()) {
        drain.advance();
      }
    }
  }

  @Override
  protected void readWithBacklog() {
    // Once a client has shut its output, Netty reads all that is left, whether asked to or not.
    if (callThrottle.hasPausedReads() && !memory().canOverdraw(0)) {
      abort(new IOException("the client sends calls and reads no replies"));
    } else {
      callThrottle.update();
    }
  }

  @Override
  protected void readFailed(Throwable cause) {
    if (!(cause instanceof IOException)) {
      log.warn("Cannot read from {}", peer, cause);
    }
    Status status = cause instanceof ProtocolException ? Status.BAD_MESSAGE : Status.UNAVAILABLE;
    sayGoodbye(
        status,
        cause instanceof IOException
            ? String.valueOf(cause.getMessage())
            : "the server failed with " + cause.getClass().getName());
  }

  void interruptCalls(Status status, String reason) {
    for (ServerCall call : calls.all()) {
      call.interruptWith(status, reason);
    }
  }

  void sayGoodbye(Status status, String reason) {
    assert isOwner();
    if (isOpen()) {
      boolean allAnswered = calls.isEmpty() && outbox().backlog() == 0;
      session.sendGoodbye(
          new Failure(status, allAnswered ? Outcome.NOT_EXECUTED : Outcome.UNKNOWN, reason));
      closeAfterFlush(new IOException(reason));
    }
  }

  @Override
  protected void closed(Throwable cause) {
    if (log.isDebugEnabled()) {
      log.debug("The connection from {} ends: {}", peer, Printable.of(cause.toString()));
    }
    if (handshakeTimer != null) {
      handshakeTimer.cancel(false);
    }
    drain.stopTimer();
    for (ServerCall call : calls.all()) {
      // The client may come back for the reply of an at-most-once call.
      if (call.method().resend() != RemoteMethod.Resend.TO_SAME_PROCESS) {
        call.cancel(null);
      } else {
        call.abandonArguments();
      }
    }
    replyBudget.setBacklogged(false);
    queue.hold(false);
    drain.advance(); // The last call may have finished since the channel closed.
  }
}
