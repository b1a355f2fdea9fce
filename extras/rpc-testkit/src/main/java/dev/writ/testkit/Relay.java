package dev.writ.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.util.concurrent.Uninterruptibles.joinUninterruptibly;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.writ.internal.wire.UnixTargets;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A TCP relay on loopback that stands between clients and one server and misbehaves on request.
 *
 * <p>A fault applies to open and future connections alike until {@link #heal()}. Any thread may
 * call any method; the set of connections is guarded by {@code this}.
 */
public final class Relay implements AutoCloseable {
  /** The way that bytes travel. */
  public enum Direction {
    TO_SERVER,
    TO_CLIENT
  }

  private static final String LOOPBACK = "127.0.0.1";
  private static final int BACKLOG = 1024;

  private final String scheme;
  private final Supplier<SocketAddress> server;
  private final ServerSocket listener;
  private final Faults toServer = new Faults();
  private final Faults toClient = new Faults();
  private final Set<Link> links = new HashSet<>();
  private final Thread acceptor;
  private int accepted;

  private Relay(String scheme, Supplier<SocketAddress> server, InetSocketAddress at)
      throws IOException {
    this.scheme = scheme;
    this.server = server;
    this.listener = new ServerSocket(at.getPort(), BACKLOG, at.getAddress());
    this.acceptor = Daemons.start("relay-" + listener.getLocalPort(), this::acceptUntilClosed);
  }

  /**
   * Starts a relay to {@code unix:///path}, or to {@code host:port}, which may have a scheme such
   * as {@code hadoop://}.
   */
  public static Relay to(String target) throws IOException {
    return to(target, new InetSocketAddress(InetAddresses.forString(LOOPBACK), 0));
  }

  /** The same, listening at this loopback address, for clients that cannot be told of another. */
  public static Relay to(String target, InetSocketAddress at) throws IOException {
    checkArgument(
        !at.isUnresolved() && at.getAddress().isLoopbackAddress(),
        "A relay listens on loopback, but was given %s",
        at);
    if (target.startsWith(UnixTargets.PREFIX)) {
      return new Relay("", () -> UnixDomainSocketAddress.of(UnixTargets.pathOf(target)), at);
    }
    String address = target.replaceFirst("^[a-z]+://", "");
    HostAndPort server = HostAndPort.fromString(address);
    checkArgument(server.hasPort(), "A relay needs one host:port, but was given %s", target);
    return new Relay(
        target.substring(0, target.length() - address.length()),
        () -> new InetSocketAddress(server.getHost(), server.getPort()),
        at);
  }

  /** What clients dial in place of the server, for the wire that {@link #to} was given. */
  public String target() {
    return scheme + InetAddresses.toUriString(listener.getInetAddress()) + ":" + port();
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** Delivers each byte this long after it arrived, as a long link would. */
  public void delay(Direction direction, Duration latency) {
    checkArgument(!latency.isNegative(), "latency must not be negative, but was %s", latency);
    faults(direction).delay(latency);
  }

  /** Delivers bytes in separate segments of at most this size. */
  public void split(Direction direction, int maxBytes) {
    checkArgument(maxBytes > 0, "maxBytes must be positive, but was %s", maxBytes);
    faults(direction).split(maxBytes);
  }

  /**
   * Delivers nothing until healed, and loses nothing: the sender sees a peer that stops reading.
   */
  public void hold(Direction direction) {
    faults(direction).hold();
  }

  /**
   * Discards what is sent, its end included, and tells nobody. TCP never delivers a stream with a
   * hole, so a connection that has lost a byte stays silent in that direction even when healed.
   */
  public void drop(Direction direction) {
    faults(direction).drop();
  }

  /** Drops both directions. */
  public void drop() {
    toServer.drop();
    toClient.drop();
  }

  /**
   * Lets this many more bytes through, then cuts the connection that carries the next one. It fires
   * once, so {@code cutAfter(TO_CLIENT, 0)} loses just the next reply.
   */
  public void cutAfter(Direction direction, long bytes) {
    checkArgument(bytes >= 0, "bytes must not be negative, but was %s", bytes);
    faults(direction).cutAfter(bytes);
  }

  /** Cuts every open connection now. New ones are still accepted. */
  public synchronized void cut() {
    List.copyOf(links).forEach(Link::cut);
  }

  /** Ends all faults. */
  public void heal() {
    toServer.heal();
    toClient.heal();
  }

  /** The bytes passed on so far, over all connections. */
  public long delivered(Direction direction) {
    return faults(direction).delivered();
  }

  /** The connections that clients have made so far. */
  public synchronized int acceptedConnections() {
    return accepted;
  }

  public synchronized int openConnections() {
    return links.size();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    joinUninterruptibly(acceptor);
    cut();
  }

  private Faults faults(Direction direction) {
    return direction == Direction.TO_SERVER ? toServer : toClient;
  }

  private void acceptUntilClosed() {
    while (!listener.isClosed()) {
      try {
        relay(listener.accept());
      } catch (IOException closedOrServerDown) {
        // The client, if there was one, has been hung up on.
      }
    }
  }

  private void relay(Socket client) throws IOException {
    SocketAddress address = server.get();
    RelayedSocket upstream = RelayedSocket.toConnectTo(address);
    Link link = new Link(RelayedSocket.Tcp.of(client), upstream, this::forget);
    synchronized (this) {
      accepted++;
      links.add(link);
    }
    try {
      upstream.connect(address);
      link.start(toServer, toClient);
    } catch (IOException e) {
      link.cut();
      throw e;
    }
  }

  private synchronized void forget(Link link) {
    links.remove(link);
  }
}
