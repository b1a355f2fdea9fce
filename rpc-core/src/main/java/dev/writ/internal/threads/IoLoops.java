package dev.writ.internal.threads;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.writ.internal.base.LogQuota;
import dev.writ.internal.base.ThreadHome;
import dev.writ.internal.base.Time;
import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SelectStrategy;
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
import io.netty.util.concurrent.Ticker;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.spi.SelectorProvider;
import java.nio.file.Path;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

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
    Threads threads = Threads.forIo("writ-server-io", /* daemon= */ false, ThreadHome.ofCaller());
    return new IoLoops(threads, clock, YieldPolicy::ofServerLoop);
  }

  /** Loops for the clients of all applications in the JVM. */
  public static IoLoops ofClients(Ticker clock) {
    Threads threads = Threads.forIo("writ-client-io", /* daemon= */ true, ThreadHome.ofWrit());
    return new IoLoops(threads, clock, YieldPolicy::ofWorkers);
  }

  /** Each thread starts when it is first needed. */
  private IoLoops(Threads threads, Ticker clock, Supplier<YieldPolicy> waiting) {
    // The other half of the cores is for callers and handlers.
    int count = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
    this.threads = threads;
    group =
        new MultiThreadIoEventLoopGroup(count, threads, handlers()) {
          @Override
          protected IoEventLoop newChild(
              Executor executor, IoHandlerFactory handlers, Object... arguments) {
            return new BatonLoop(this, executor, handlers, waiting.get());
          }

          @Override
          public Ticker ticker() {
            return clock;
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

  /** NIO's other way to poll repeats the last wake-up each time, for two more system calls. */
  private static IoHandlerFactory handlers() {
    return EPOLL
        ? EpollIoHandler.newFactory()
        : NioIoHandler.newFactory(
            SelectorProvider.provider(), () -> (selectNow, hasTasks) -> SelectStrategy.SELECT);
  }

  /** Whether this thread must not block, because it is a loop's own, or a worker that turns one. */
  public static boolean isIoThread() {
    return Thread.currentThread() instanceof Threads.IoThread || InlineRunner.isTurning();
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
