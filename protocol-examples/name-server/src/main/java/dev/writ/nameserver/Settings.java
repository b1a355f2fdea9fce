package dev.writ.nameserver;

import dev.writ.nameserver.raft.Membership;
import dev.writ.security.ServerSecurity;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How a daemon is to run.
 *
 * @param host the address to listen on
 * @param port the clients' port, or 0 for any
 * @param membership null for a server that runs alone
 * @param security what it demands of clients, if anything
 * @param insecure whether a port may be off loopback without authentication
 */
public record Settings(
    Path data,
    String host,
    int port,
    @Nullable Membership membership,
    @Nullable ServerSecurity security,
    boolean insecure) {}
