package dev.writ.internal.codec.jdk;

import static dev.writ.internal.codec.classes.ReadScope.charge;

import dev.writ.internal.base.Printable;
import dev.writ.internal.codec.bytes.Utf8;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;

/** URIs and Internet addresses. No name or address is ever looked up. */
final class Addresses {
  private static final int IPV4_BYTES = 4;
  private static final int IPV6_BYTES = 16;
  private static final int NO_SCOPE = -1;

  private Addresses() {}

  static void writeUri(DataOutput out, URI uri) throws IOException {
    String text = uri.toString();
    if (!parsesAs(text, uri)) { // As when relativize gives the path "a:b", which reads as a scheme.
      throw new IOException("The URI " + Printable.of(text) + " would arrive as another");
    }
    Utf8.write(out, text);
  }

  private static boolean parsesAs(String text, URI uri) {
    try {
      return new URI(text).equals(uri);
    } catch (URISyntaxException e) {
      return false;
    }
  }

  static URI readUri(DataInput in) throws IOException {
    String text = Utf8.read(in);
    charge(in, 4L * text.length()); // It keeps its parts too, and the authority's a second time.
    return URI.create(text);
  }

  /** Only {@code toString} shows the name and the scope without asking a resolver. */
  static void writeHost(DataOutput out, InetAddress host) throws IOException {
    String text = host.toString();
    int slash = text.lastIndexOf('/');
    Names.write(out, text.substring(0, slash));
    byte[] address = host.getAddress();
    out.writeByte(address.length);
    out.write(address);
    if (host instanceof Inet6Address scoped) {
      out.writeInt(text.indexOf('%', slash) < 0 ? NO_SCOPE : scoped.getScopeId());
    }
  }

  static InetAddress readHost(DataInput in) throws IOException {
    String text = Names.read(in);
    String name = text.isEmpty() ? null : text;
    int size = in.readUnsignedByte();
    if (size != IPV4_BYTES && size != IPV6_BYTES) {
      throw new IOException("No Internet address has " + size + " bytes");
    }
    byte[] address = new byte[size];
    in.readFully(address);
    return size == IPV4_BYTES
        ? InetAddress.getByAddress(name, address)
        : Inet6Address.getByAddress(name, address, in.readInt());
  }

  static void writeSocket(DataOutput out, InetSocketAddress socket) throws IOException {
    out.writeBoolean(!socket.isUnresolved());
    if (socket.isUnresolved()) {
      Names.write(out, socket.getHostString());
    } else {
      writeHost(out, socket.getAddress());
    }
    out.writeShort(socket.getPort());
  }

  static InetSocketAddress readSocket(DataInput in) throws IOException {
    return in.readBoolean()
        ? new InetSocketAddress(readHost(in), in.readUnsignedShort())
        : InetSocketAddress.createUnresolved(Names.read(in), in.readUnsignedShort());
  }
}
