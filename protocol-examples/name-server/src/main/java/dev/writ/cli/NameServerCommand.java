package dev.writ.cli;

import dev.writ.cli.names.NamesCommand;
import dev.writ.nameserver.NameServer;
import dev.writ.nameserver.Settings;
import dev.writ.nameserver.raft.Membership;
import dev.writ.nameserver.raft.Peer;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs the daemon until it is signalled, or cannot go on. */
@Command(
    name = "name-server",
    description = "Run a name server, alone or as one of a cluster.",
    sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class NameServerCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Option(
      names = "--data",
      required = true,
      paramLabel = "DIR",
      description = "Where the names are kept. It is made if need be.")
  Path data;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The port for clients; 0 picks a free one. Default: ${DEFAULT-VALUE}.")
  int port = NamesCommand.DEFAULT_PORT;

  @Option(
      names = "--host",
      paramLabel = "HOST",
      description = "The address to listen on. Default: its own in --peers, or else 127.0.0.1.")
  @Nullable String host;

  @Option(
      names = "--peers",
      split = ",",
      paramLabel = "HOST:PORT:RAFTPORT",
      description = "All 3 or 5 members of the cluster, this one included.")
  @Nullable List<String> peers;

  @Option(
      names = "--insecure",
      description = "Allow an address other than loopback, where anyone may change any name.")
  boolean insecure;

  @ArgGroup(exclusive = false, heading = "%nMutual TLS between members, from PEM files:%n")
  @Nullable PeerTls tls;

  @SuppressWarnings("NullAway.Init")
  static final class PeerTls {
    @Option(
        names = "--peer-cert",
        required = true,
        paramLabel = "FILE",
        description = "This member's certificate, which names its host in --peers.")
    Path certificate;

    @Option(
        names = "--peer-key",
        required = true,
        paramLabel = "FILE",
        description = "Its private key, in PKCS #8.")
    Path key;

    @Option(
        names = "--peer-ca",
        required = true,
        paramLabel = "FILE",
        description = "The authority that signs the members, and no one else.")
    Path authority;
  }

  @ArgGroup(exclusive = false, heading = "%nMetrics for Prometheus:%n")
  @Nullable MetricsOptions metrics;

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (NameServer server = new NameServer(settings())) {
      Thread onSignal = new Thread(() -> stopOnSignal(server), "shutdown");
      Runtime.getRuntime().addShutdownHook(onSignal);
      try {
        if (metrics != null) {
          spec.commandLine().getErr().println("metrics at " + metrics.serve(server));
        }
        var unused = server.listening().thenAccept(this::announce);
        server.start();
        server.awaitStop();
      } finally {
        forget(onSignal);
      }
    }
    return 0;
  }

  private void announce(String address) {
    PrintWriter out = spec.commandLine().getOut();
    out.println("listening on " + address);
    out.flush();
  }

  /** A daemon that was asked to stop, and did, has succeeded; the JVM would report the signal. */
  private static void stopOnSignal(NameServer server) {
    server.close();
    Runtime.getRuntime().halt(0);
  }

  private static void forget(Thread hook) throws InterruptedException {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException alreadyRunning) {
      hook.join();
    }
  }

  private Settings settings() {
    if (port < 0 || port > 65535) {
      throw new IllegalArgumentException("--port must be from 0 to 65535, but was " + port);
    }
    if (peers == null) {
      if (tls != null) {
        throw new IllegalArgumentException("--peer-cert is for a cluster; give --peers too");
      }
      return new Settings(data, host == null ? "127.0.0.1" : host, port, null, insecure);
    }
    List<Peer> all = peers.stream().map(Peer::parse).toList();
    Peer self = selfAmong(all);
    Membership membership =
        new Membership(
            self,
            all,
            tls == null ? null : new Membership.Tls(tls.certificate, tls.key, tls.authority));
    return new Settings(
        data, host == null ? unbracketed(self.host()) : host, port, membership, insecure);
  }

  private Peer selfAmong(List<Peer> all) {
    List<Peer> matches = all.stream().filter(peer -> peer.port() == port).toList();
    if (matches.size() > 1 && host != null) {
      String wanted = unbracketed(host);
      matches = matches.stream().filter(peer -> unbracketed(peer.host()).equals(wanted)).toList();
    }
    if (matches.size() != 1) {
      throw new IllegalArgumentException("--port and --host must pick out this member in --peers");
    }
    return matches.get(0);
  }

  private static String unbracketed(String host) {
    return host.replaceAll("[\\[\\]]", "");
  }
}
