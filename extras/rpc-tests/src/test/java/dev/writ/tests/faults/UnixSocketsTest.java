package dev.writ.tests.faults;

import static dev.writ.rpc.Outcome.NOT_EXECUTED;
import static dev.writ.rpc.Status.UNAVAILABLE;
import static dev.writ.tests.Expect.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.writ.server.RpcServer;
import dev.writ.tests.Wire;
import java.io.IOException;
import java.net.BindException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class UnixSocketsTest {
  @RegisterExtension final Rig rig = new Rig();

  private Path socket;

  @BeforeEach
  void choosePath(@TempDir Path folder) {
    socket = folder.resolve("s");
  }

  private RpcServer listen() throws IOException {
    return rig.keep(RpcServer.builder().bind(socket).serve(Desk.class, rig.clerk).start());
  }

  @Test
  void callsPassAndGoOnAfterARestart() throws IOException {
    RpcServer server = listen();
    assertThat(server.target()).isEqualTo("unix://" + socket);
    Desk desk = rig.connect(Wire.NATIVE, server.target());
    assertThat(desk.swap("large", new byte[3 << 20], 2 << 20).join().length).isEqualTo(2 << 20);

    server.close();
    assertThat(socket).doesNotExist();
    assertFails(UNAVAILABLE, NOT_EXECUTED, desk.unmarked("gone"))
        .hasMessageContaining(server.target());

    listen();
    assertThat(desk.ask("again")).isEqualTo("again");
  }

  @Test
  void oneServerListensOnTcpAndOnASocket() throws IOException {
    RpcServer server =
        rig.keep(RpcServer.builder().alsoBind(socket).serve(Desk.class, rig.clerk).start());
    assertThat(server.targets()).containsExactly("127.0.0.1:" + server.port(), "unix://" + socket);
    assertThat(server.target()).isEqualTo(server.targets().get(0));
    List<Desk> desks = server.targets().stream().map(at -> rig.connect(Wire.NATIVE, at)).toList();
    assertThat(server.load().connections()).isEqualTo(2);

    server.close();
    assertThat(socket).doesNotExist();
    desks.forEach(desk -> assertFails(UNAVAILABLE, NOT_EXECUTED, desk.unmarked("gone")));
  }

  @Test
  void aServerThatCannotHaveOneAddressKeepsNone() {
    Path impossible = socket.resolveSibling("missing/s");
    assertThatThrownBy(RpcServer.builder().bind(socket).alsoBind(impossible)::start)
        .isInstanceOf(BindException.class)
        .hasMessageStartingWith("Cannot listen on unix://" + impossible);
    assertThat(socket).doesNotExist();
  }

  @Test
  void aSocketThatADeadProcessLeftIsReplaced() throws IOException {
    ServerSocketChannel.open(StandardProtocolFamily.UNIX)
        .bind(UnixDomainSocketAddress.of(socket))
        .close();
    assertThat(socket).exists();
    rig.connect(Wire.NATIVE, listen().target());
  }

  @Test
  void aLiveServersSocketIsLeftAlone() throws IOException {
    RpcServer first = listen();
    assertThatThrownBy(this::listen)
        .isInstanceOf(BindException.class)
        .hasMessageContaining("another process is listening");
    rig.connect(Wire.NATIVE, first.target());
  }

  @Test
  void aFileIsLeftAlone() throws IOException {
    Files.writeString(socket, "precious");
    assertThatThrownBy(this::listen)
        .isInstanceOf(BindException.class)
        .hasMessageContaining("is not a socket");
    assertThat(socket).hasContent("precious");
  }
}
