package dev.writ.internal.threads;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.writ.internal.base.LogQuota;
import dev.writ.internal.base.ThreadHome;
import dev.writ.internal.base.Time;
import io.netty.channel.Channel;
import io.netty.channel.DefaultSelectStrategyFactory;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SelectStrategyFactory;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollDomainSocketChannel;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.ImmediateEventExecutor;
import io.netty.util.concurrent.Ticker;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.spi.SelectorProvider;
import java.nio.file.Path;
import java.util.concurrent.Executor;

/**
 * The I/O threads of one client or server, and their channels: epoll where it may load, else NIO.
 */
public final class IoLoops {
  /** In bytes, on Linux. */
  private static final int LONGEST_UNIX_PATH = 107;

  private static final boolean EPOLL =
      mayLoadEpoll() && Unloading.allowsEpoll() && Epoll.isAvailable();

  private final Threads threads;
  private final EventLoopGroup group;

  /** Loops for one server, which run its code and keep the JVM alive. */
  public static IoLoops ofServer(Ticker clock) {
    return new IoLoops("writ-server-io", /* daemon= */ false, ThreadHome.ofCaller(), clock);
  }

  /** Loops for the clients of all applications in the JVM. */
  public static IoLoops ofClients(Ticker clock) {
    return new IoLoops("writ-client-io", /* daemon= */ true, ThreadHome.ofWrit(), clock);
  }

  /** Each thread starts when it is first needed. */
  private IoLoops(String name, boolean daemon, ThreadHome home, Ticker clock) {
    // The other half of the cores is for callers and handlers.
    int count = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
    threads = new Threads(name, daemon, /* forIo= */ true, home);
    group =
        new MultiThreadIoEventLoopGroup(
            count, threads, handlers(DefaultSelectStrategyFactory.INSTANCE)) {
          @Override
          protected IoEventLoop newChild(
              Executor executor, IoHandlerFactory shared, Object... arguments) {
            YieldingSelect select = new YieldingSelect();
            return select.serving(
                new RestartingLoop(this, executor, handlers(() -> select)) {
                  @Override
                  public Ticker ticker() {
                    return clock;
                  }

                  // The real future would start Netty's global thread, which outlives close().
                  @Override
                  public Future<?> terminationFuture() {
                    return ImmediateEventExecutor.INSTANCE.newPromise();
                  }
                });
          }
        };
  }

  /** From Java 24 on, the JVM warns of native code in a module that was not granted access. */
  private static boolean mayLoadEpoll() {
    try {
      return Runtime.version().feature() < 24
          || (boolean)
              Module.class.getMethod("isNativeAccessEnabled").invoke(Epoll.class.getModule());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Every Java since 22 has this method", e);
    }
  }

  private static IoHandlerFactory handlers(SelectStrategyFactory strategy) {
    return EPOLL
        ? EpollIoHandler.newFactory(0, strategy)
        : NioIoHandler.newFactory(SelectorProvider.provider(), strategy);
  }

  public static boolean isIoThread() {
    return Thread.currentThread() instanceof Threads.IoThread;
  }

  public EventLoopGroup group() {
    return group;
  }

  public static SocketAddress unixAddress(Path path) throws SocketException {
    int bytes = path.toString().getBytes(UTF_8).length;
    if (bytes > LONGEST_UNIX_PATH) {
      throw new SocketException(
          "the path has " + bytes + " bytes, but a socket's may have " + LONGEST_UNIX_PATH);
    }
    return EPOLL ? new DomainSocketAddress(path.toString()) : UnixDomainSocketAddress.of(path);
  }

  public static Channel newChannel(SocketAddress to) {
    if (to instanceof InetSocketAddress) {
      return EPOLL ? new EpollSocketChannel() : new NioSocketChannel();
    }
    return EPOLL ? new EpollDomainSocketChannel() : new NioDomainSocketChannel();
  }

  public static ServerChannel newTcpListener() {
    return EPOLL ? new EpollServerSocketChannel() : new NioServerSocketChannel();
  }

  /** Runs the tasks that are queued, closes all channels and waits for the threads to end. */
  public void close() {
    var unused = group.shutdownGracefully(0, 1, SECONDS);
    threads.joinOthers(Time.now() + SECONDS.toNanos(5));
    LogQuota.reportAll();
  }
}
