package dev.writ.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Throwables;
import com.google.common.primitives.Ints;
import dev.writ.internal.message.Failure;
import dev.writ.internal.ring.ClientSharing;
import dev.writ.internal.threads.IoLoops;
import dev.writ.internal.wire.HandshakeException;
import dev.writ.rpc.Status;
import io.netty.channel.Channel;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.ClosedChannelException;
import java.util.Iterator;
import java.util.regex.Pattern;

/**
 * One attempt to connect: looks the host up off the event loop, then tries each of its addresses.
 */
final class Dialer {
  /** How Netty begins its messages: "recvAddress(..) failed with error(-104): ". */
  private static final Pattern SYSTEM_CALL = Pattern.compile("^\\w+\\(\\.\\.\\) failed[^:]*: ");

  private final Endpoint endpoint;
  private final TargetRouter router;

  Dialer(Endpoint endpoint) {
    this.endpoint = endpoint;
    this.router = endpoint.router;
  }

  void start() {
    try {
      router.runtime.callbacks.execute(this::resolve);
    } catch (Throwable e) {
      router.post(() -> fail(e));
    }
  }

  private void resolve() {
    try {
      Iterator<SocketAddress> addresses = endpoint.address.resolve().iterator();
      router.post(() -> dial(addresses));
    } catch (Throwable e) {
      router.post(() -> fail(e));
    }
  }

  private void dial(Iterator<SocketAddress> addresses) {
    if (!endpoint.isConnecting()) {
      return;
    }
    try {
      SocketAddress address = addresses.next();
      Channel channel = IoLoops.newChannel(address);
      long timeoutMillis = NANOSECONDS.toMillis(router.runtime.limits.silenceNanos() / 2);
      channel.config().setConnectTimeoutMillis(Ints.saturatedCast(timeoutMillis));
      router.loop.register(channel).syncUninterruptibly(); // Immediate, on the loop's own thread.
      router.runtime.channels.add(channel);
      channel.closeFuture().addListener(closed -> router.runtime.channels.remove(channel));
      channel
          .connect(address)
          .addListener(
              connect -> {
                if (connect.isSuccess()) {
                  open(channel);
                  return;
                }
                var unused = channel.close();
                if (addresses.hasNext()) {
                  dial(addresses);
                } else {
                  fail(connect.cause());
                }
              });
    } catch (Throwable e) {
      fail(e);
    }
  }

  private void open(Channel channel) {
    Connection connection = new Connection(channel, endpoint);
    if (endpoint.address instanceof ServerAddress.Unix socket) {
      ClientSharing.install(connection, router.runtime.sharedConnections, socket.path());
    }
    connection.start();
  }

  private void fail(Throwable cause) {
    endpoint.connectFailed(failure(endpoint, cause));
  }

  static Failure failure(Endpoint endpoint, Throwable cause) {
    Status status =
        cause instanceof HandshakeException refusal ? refusal.status() : Status.UNAVAILABLE;
    return Failure.refused(status, "cannot connect to " + endpoint + ": " + describe(cause))
        .causedBy(cause);
  }

  static String describe(Throwable cause) {
    if (cause instanceof UnknownHostException) {
      return "the host name is unknown";
    } else if (cause instanceof FileNotFoundException) {
      return "there is no such socket";
    } else if (cause instanceof ConnectException
        && String.valueOf(cause.getMessage()).contains("Connection refused")) {
      return "connection refused"; // Netty adds the address.
    } else if (cause instanceof ClosedChannelException) {
      return "the connection was closed";
    } else if (cause instanceof IOException && cause.getMessage() != null) {
      return SYSTEM_CALL.matcher(cause.getMessage()).replaceFirst("");
    }
    return cause.getCause() == null ? cause.toString() : describe(Throwables.getRootCause(cause));
  }
}
