package dev.writ.internal.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.writ.internal.base.Printable;
import io.netty.buffer.ByteBuf;
import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;

/** Tells from its first bytes, taken as Latin-1 text, what a peer of another kind seems to be. */
public final class ForeignProtocols {
  /** How many bytes are worth looking at. */
  private static final int ENOUGH = 200;

  private static final int SHOWN = 40;

  private ForeignProtocols() {}

  /**
   * What a client says of a server that began with {@code matched} and goes on with {@code rest}.
   */
  public static ProtocolException wrongServer(String matched, ByteBuf rest) {
    String first = matched + rest.readString(Math.min(rest.readableBytes(), ENOUGH), ISO_8859_1);
    return new ProtocolException(
        "this is not the kind of server that the target names: " + guessServer(first));
  }

  private static String guessServer(String first) {
    if (first.startsWith("WRIT/")) {
      return "it speaks another version of Writ's wire, "
          + quote(first.lines().findFirst().orElse(""));
    } else if (first.contains("org.apache.hadoop.")) {
      return "it seems to be a Hadoop RPC server; put hadoop:// before its address";
    } else if (first.startsWith("HTTP/") || first.startsWith("<")) {
      return "it seems to be an HTTP server";
    } else if (first.matches("(?s)\0..[\4\7]\0\0\0\0\0.*")) {
      return "it seems to be an HTTP/2 server, such as gRPC's";
    } else if (isTls(first)) {
      return "it seems to be a TLS server";
    } else if (first.startsWith("SSH-")) {
      return "it seems to be an SSH server";
    }
    return "it answered " + quote(first);
  }

  /** What a server says of a client that speaks none of its wires. */
  public static String wrongClient(String first, boolean hasTls) {
    return "this is a Writ RPC server"
        + (isTls(first) && !hasTls ? " without TLS" : "")
        + ", and what it got began like "
        + guessClient(first);
  }

  /** Such a client gets the reason as plain text, which a person at curl or netcat can read. */
  public static String answer(String first, @Nullable String reason) {
    String text = reason + "\n";
    return isHttpRequest(first)
        ? "HTTP/1.1 400 Bad Request\r\nContent-Type: text/plain\r\nContent-Length: "
            + text.length()
            + "\r\nConnection: close\r\n\r\n"
            + text
        : text;
  }

  private static String guessClient(String first) {
    if (isHttpRequest(first)) {
      return "an HTTP request";
    }
    return isTls(first) ? "a TLS handshake" : quote(first);
  }

  private static boolean isHttpRequest(String first) {
    return first.matches("(?s)(GET |HEAD|POST|PUT |DELE|OPTI|PATC|CONN|PRI ).*");
  }

  private static boolean isTls(String first) {
    return first.matches("(?s)[\\x15\\x16]\\x03.*");
  }

  private static String quote(String text) {
    return '"' + Printable.of(text.substring(0, Math.min(SHOWN, text.length()))) + '"';
  }
}
