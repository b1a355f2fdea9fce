package dev.writ.nameserver.raft;

import dev.writ.rpc.Idempotent;
import dev.writ.rpc.Protocol;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** A second protocol on the clients' port, by which members meet before they share a Raft group. */
@Protocol(name = "writ.names.introductions", version = 1)
public interface Introductions {
  /**
   * Who a member is.
   *
   * @param founders empty until it belongs to a cluster
   */
  record Introduction(UUID nonce, List<UUID> founders, List<String> peers, boolean leads) {}

  @Idempotent
  CompletableFuture<Introduction> introduce();
}
