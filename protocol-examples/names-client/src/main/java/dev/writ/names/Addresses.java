package dev.writ.names;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The rules for an address: the target string of exactly one server. */
public final class Addresses {
  /** The longest address, in characters. */
  public static final int MAX_LENGTH = 300;

  private static final Pattern HOST_AND_PORT =
      Pattern.compile("(?:writ://|hadoop://)?(\\[[^\\]]+\\]|[\\w.-]+):(\\d{1,5})");

  private Addresses() {}

  /** Returns the address unchanged, or throws {@code IllegalArgumentException} with the reason. */
  public static String check(String address) {
    if (address.length() > MAX_LENGTH) {
      throw malformed(address, "it is longer than " + MAX_LENGTH + " characters");
    }
    if (address.contains(",")) {
      throw malformed(address, "it is a list; bind each server by itself");
    }
    if (address.startsWith("unix:///") && Names.printable(address).equals(address)) {
      return address;
    }
    Matcher parts = HOST_AND_PORT.matcher(address);
    if (!parts.matches()) {
      throw malformed(address, "write host:port, [::1]:port, hadoop://host:port or unix:///path");
    }
    int port = Integer.parseInt(parts.group(2));
    if (port < 1 || port > 65535) {
      throw malformed(address, "its port must be from 1 to 65535");
    }
    String host = parts.group(1);
    if (host.equals("0.0.0.0") || host.equals("[::]") || host.equals("[0:0:0:0:0:0:0:0]")) {
      throw malformed(address, "callers cannot reach a wildcard; give the server's own host");
    }
    if (host.startsWith("[")) {
      try {
        new URI("//" + host).parseServerAuthority();
      } catch (URISyntaxException e) {
        throw malformed(address, "the brackets hold no IPv6 address");
      }
    }
    return address;
  }

  private static IllegalArgumentException malformed(String address, String reason) {
    return new IllegalArgumentException(Names.quote(address) + " is not an address: " + reason);
  }
}
