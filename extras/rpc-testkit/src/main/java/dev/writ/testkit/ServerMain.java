package dev.writ.testkit;

import com.google.common.base.Throwables;
import dev.writ.server.RpcServer;
import dev.writ.testkit.TestServer.Address;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The JVM of a {@link ForkedServer}. Its arguments are a port, and then either a {@link
 * ServerSetup} class or an implementation and its protocol.
 */
final class ServerMain {
  static final String LISTENING = "The forked server listens on port ";
  static final String LEAKED = "The forked server leaked. ";

  /** The system property that holds the path of its Unix socket, if it has one. */
  static final String SOCKET = "writ.testkit.socket";

  private ServerMain() {}

  public static void main(String[] args) {
    Daemons.start("parent-watch", ServerMain::haltWhenInputEnds);
    Leaks.reportTo(report -> System.out.println(LEAKED + report));
    try {
      Path socket = Optional.ofNullable(System.getProperty(SOCKET)).map(Path::of).orElse(null);
      RpcServer server = TestServer.serve(setup(args), Integer.parseInt(args[0]), socket);
      Runtime.getRuntime().addShutdownHook(new Thread(() -> drain(server)));
      Address address = Address.of(server, socket);
      System.out.println(LISTENING + address.port() + " as " + address.target());
      server.awaitTermination();
    } catch (Throwable failure) {
      // Threads that the set-up started must not keep a failed JVM alive.
      System.out.print(Throwables.getStackTraceAsString(failure));
      Runtime.getRuntime().halt(1);
    }
  }

  private static ServerSetup setup(String[] args) throws ReflectiveOperationException {
    Constructor<?> constructor = Class.forName(args[1]).getDeclaredConstructor();
    constructor.setAccessible(true);
    Object instance = constructor.newInstance();
    return args.length == 2 ? (ServerSetup) instance : serving(Class.forName(args[2]), instance);
  }

  private static <T> ServerSetup serving(Class<T> protocol, Object implementation) {
    return server -> server.serve(protocol, protocol.cast(implementation));
  }

  private static void drain(RpcServer server) {
    server.close();
    Leaks.sweep();
  }

  /** The input ends when the parent closes this server, and also when the parent dies. */
  private static void haltWhenInputEnds() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
      Leaks.sweep();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }
}
