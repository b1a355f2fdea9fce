package dev.writ.command.json;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.google.common.primitives.Bytes;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;

/**
 * Internet addresses as text, such as {@code 10.0.0.5}, {@code db/10.0.0.5} or {@code [::1]:80}.
 * Nothing is looked up.
 */
final class AddressText {
  /** What comes before an IPv4 address within IPv6, and what the parser drops. */
  private static final byte[] MAPPED = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1};

  private AddressText() {}

  static String format(InetAddress host) {
    return nameOf(host) + literalOf(host);
  }

  static String format(InetSocketAddress socket) {
    InetAddress host = socket.getAddress();
    return host == null
        ? HostAndPort.fromParts(socket.getHostString(), socket.getPort()).toString()
        : nameOf(host) + HostAndPort.fromParts(literalOf(host), socket.getPort());
  }

  /** Only {@code toString} shows the name without asking a resolver. */
  private static String nameOf(InetAddress host) {
    String text = host.toString();
    return text.startsWith("/") ? "" : text.substring(0, text.lastIndexOf('/') + 1);
  }

  private static String literalOf(InetAddress host) {
    return InetAddresses.toAddrString(host);
  }

  static InetAddress host(String text) throws UnknownHostException {
    int slash = text.lastIndexOf('/');
    String name = slash > 0 ? text.substring(0, slash) : null;
    int percent = text.indexOf('%', slash + 1);
    String literal = text.substring(slash + 1, percent < 0 ? text.length() : percent);
    byte[] address = InetAddresses.forString(literal).getAddress();
    if (!literal.contains(":")) {
      checkArgument(percent < 0, "a scope needs IPv6");
      return InetAddress.getByAddress(name, address);
    }
    // A scope is a number: the name of an interface means nothing on another machine.
    int scope = percent < 0 ? -1 : Integer.parseUnsignedInt(text.substring(percent + 1));
    return Inet6Address.getByAddress(
        name, address.length == Integer.BYTES ? Bytes.concat(MAPPED, address) : address, scope);
  }

  /** A name without an address stays unresolved. */
  static InetSocketAddress socket(String text) throws UnknownHostException {
    String name = text.substring(0, text.lastIndexOf('/') + 1);
    HostAndPort parts = HostAndPort.fromString(text.substring(name.length()));
    checkArgument(parts.hasPort(), "no port");
    String host = parts.getHost();
    return !name.isEmpty() || host.contains(":") || InetAddresses.isInetAddress(host)
        ? new InetSocketAddress(host(name + host), parts.getPort())
        : InetSocketAddress.createUnresolved(host, parts.getPort());
  }
}
