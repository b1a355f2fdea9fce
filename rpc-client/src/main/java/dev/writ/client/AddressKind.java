package dev.writ.client;

import dev.writ.internal.wire.UnixTargets;
import dev.writ.internal.wire.hadoop.HadoopWire;
import java.util.Arrays;
import java.util.Optional;

/** The kinds of address that need no {@link Resolver}, and the wire that each one speaks. */
enum AddressKind {
  // An address without a prefix is of the first kind that is listed for its target's wire.
  TCP("writ://", WireKind.NATIVE),
  UNIX(UnixTargets.PREFIX, WireKind.NATIVE),
  HADOOP(HadoopWire.PREFIX, WireKind.HADOOP);

  enum WireKind {
    NATIVE,
    HADOOP;

    @Override
    public String toString() {
      return switch (this) {
        case NATIVE -> "the native wire";
        case HADOOP -> "Hadoop's wire";
      };
    }
  }

  private final String prefix;
  private final WireKind wire;

  AddressKind(String prefix, WireKind wire) {
    this.prefix = prefix;
    this.wire = wire;
  }

  /** The kind whose prefix begins this text. */
  static Optional<AddressKind> of(String text) {
    return Arrays.stream(values()).filter(kind -> text.startsWith(kind.prefix)).findFirst();
  }

  /** A target's first address decides. The servers that a resolver finds speak the native wire. */
  static WireKind wireOf(String target) {
    return of(target.strip()).map(kind -> kind.wire).orElse(WireKind.NATIVE);
  }

  /** Reads one address of this target. */
  static ServerAddress parse(String text, String target) {
    WireKind wire = wireOf(target);
    AddressKind kind =
        of(text)
            .or(() -> Arrays.stream(values()).filter(each -> each.wire == wire).findFirst())
            .orElseThrow();
    if (kind.wire != wire) {
      throw ServerAddress.malformed(
          text,
          "is on %s, and this target on %s; give it a proxy of its own".formatted(kind.wire, wire));
    }
    return switch (kind) {
      case TCP, HADOOP -> ServerAddress.Tcp.parse(text, kind.prefix);
      case UNIX -> ServerAddress.Unix.parse(text);
    };
  }
}
