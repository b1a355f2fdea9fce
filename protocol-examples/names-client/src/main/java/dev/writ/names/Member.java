package dev.writ.names;

import dev.writ.client.RpcClient;
import dev.writ.names.protocol.NameService;
import dev.writ.rpc.CallOptions;
import java.time.Duration;

/**
 * The proxies for one name server, until it fails. The next try then starts from a new connection,
 * with no back-off left over from a member that has since come back. Thread-safe.
 */
final class Member implements AutoCloseable {
  /**
   * A member that takes longer is presumed frozen or cut off, and the others are asked who leads.
   */
  static final Duration ATTEMPT = Duration.ofSeconds(2);

  private final RpcClient client;
  private final String target;
  private final NameService streams;
  private final NameService calls;
  private volatile boolean closed;

  Member(RpcClient client, String target) {
    this.client = client;
    this.target = target;
    this.streams = client.proxy(NameService.class, target);
    this.calls = client.with(streams, CallOptions.defaults().deadline(ATTEMPT));
  }

  String target() {
    return target;
  }

  NameService calls() {
    return calls;
  }

  /** For a caller whose patience may be shorter than an attempt. */
  NameService callsWithin(Duration patience) {
    return patience.compareTo(ATTEMPT) < 0
        ? client.with(streams, CallOptions.defaults().deadline(patience))
        : calls;
  }

  /** Without a deadline. */
  NameService streams() {
    return streams;
  }

  boolean isClosed() {
    return closed;
  }

  /** Calls under way go on; later ones fail as cancelled. */
  @Override
  public void close() {
    closed = true;
    client.release(streams);
  }
}
