package dev.writ.internal.threads;

import static java.lang.invoke.MethodType.methodType;

import com.google.common.base.Suppliers;
import io.netty.buffer.ByteBufAllocator;
import io.netty.util.Version;
import io.netty.util.concurrent.FastThreadLocal;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Proxy;
import java.lang.runtime.ObjectMethods;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Map;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps Netty and the JDK from holding on to the class loader of an application that bundles Writ.
 * On the JVM's own class path nothing is ever unloaded, and this does nothing.
 */
public final class Unloading {
  private static final Logger log = LoggerFactory.getLogger(Unloading.class);
  private static final boolean WRIT_IS_UNLOADABLE = isUnloadable(Unloading.class);
  private static final boolean NETTY_IS_UNLOADABLE = isUnloadable(Version.class);
  private static final String FLIGHT_RECORDER_EVENTS = "io.netty.jfr.enabled";
  private static final String BORING_SSL_PROPERTY = "writ.tls.boringSsl";
  private static final Supplier<Boolean> BORING_SSL = Suppliers.memoize(Unloading::pinForBoringSsl);

  static {
    if (NETTY_IS_UNLOADABLE) {
      startNetty();
    }
  }

  private Unloading() {}

  /** A stretch of code that uses Netty on a thread of the application's. */
  public interface NettyScope extends AutoCloseable {
    @Override
    void close();
  }

  private static boolean isUnloadable(Class<?> type) {
    return type.getClassLoader() != ClassLoader.getSystemClassLoader();
  }

  /**
   * Netty's allocator would give the Flight Recorder a listener that nobody can remove. Netty reads
   * the property once, and it is put back for the sake of other copies of Netty.
   */
  private static void startNetty() {
    boolean isOurChoice = System.getProperty(FLIGHT_RECORDER_EVENTS) == null;
    if (isOurChoice) {
      System.setProperty(FLIGHT_RECORDER_EVENTS, "false");
    }
    try (NettyScope unused = enterNetty()) {
      ByteBufAllocator.DEFAULT.directBuffer(1).release();
    } finally {
      if (isOurChoice) {
        System.clearProperty(FLIGHT_RECORDER_EVENTS);
      }
    }
  }

  /**
   * When epoll's library is unloaded, it unlinks the classes of the same names on the JVM's own
   * class path, and so would break a container's copy of Netty.
   */
  static boolean allowsEpoll() {
    return !NETTY_IS_UNLOADABLE
        || ClassLoader.getSystemResource("io/netty/channel/unix/Socket.class") == null;
  }

  /** Once BoringSSL is unloaded, the end of any thread that has used it crashes the JVM. */
  public static boolean allowsBoringSsl() {
    return !NETTY_IS_UNLOADABLE || BORING_SSL.get();
  }

  /** If the user says that our class loader is never dropped, this sees to it that it cannot be. */
  private static boolean pinForBoringSsl() {
    if (Boolean.getBoolean(BORING_SSL_PROPERTY)) {
      // The JVM holds a hook until it ends, and this one's code holds our loader and Netty's.
      Thread hook = new Thread(null, Unloading::pinLoader, "writ-boringssl", 0, false);
      try {
        Runtime.getRuntime().addShutdownHook(hook);
        return true;
      } catch (IllegalStateException shuttingDown) {
        return false;
      }
    }
    if (Version.class.getResource("/io/netty/internal/tcnative/SSL.class") != null) {
      log.info(
          "Using the JDK's TLS, since unloading BoringSSL with this application could crash the JVM."
              + " If it is never unloaded, as in Spring Boot or hadoop jar, set -D{}=true",
          BORING_SSL_PROPERTY);
    }
    return false;
  }

  private static void pinLoader() {}

  /**
   * Must enclose the setting up of anything of Netty's. It removes the thread-locals that Netty
   * leaves behind, unless the thread had some before.
   */
  public static NettyScope enterNetty() {
    boolean isForeign =
        NETTY_IS_UNLOADABLE
            && !(Thread.currentThread() instanceof FastThreadLocalThread)
            && FastThreadLocal.size() == 0;
    return isForeign ? FastThreadLocal::removeAll : () -> {};
  }

  /**
   * The JDK remembers the types of the last record whose {@code equals}, {@code hashCode} or {@code
   * toString} it has linked. This links those once more, for a class that is not ours.
   */
  public static void afterClose() {
    if (!WRIT_IS_UNLOADABLE) {
      return;
    }
    try {
      Class<?> other = classToRemember();
      Map<String, MethodType> methods =
          Map.of(
              "equals", methodType(boolean.class, other, Object.class),
              "hashCode", methodType(int.class, other),
              "toString", methodType(String.class, other));
      MethodHandle component = MethodHandles.identity(other);
      for (Map.Entry<String, MethodType> method : methods.entrySet()) {
        ObjectMethods.bootstrap(
            MethodHandles.lookup(), method.getKey(), method.getValue(), other, "x", component);
      }
    } catch (Throwable e) {
      log.debug("Java may keep this application's class loader in memory", e);
    }
  }

  /**
   * After Java 17 our types are remembered softly, where only a class of another such loader can
   * replace them. But before Java 24, a loader that we make would itself refer to ours.
   */
  private static Class<?> classToRemember() {
    if (Runtime.version().feature() < 24) {
      return String.class;
    }
    ClassLoader unrelated = new URLClassLoader(new URL[0], null);
    return Proxy.newProxyInstance(unrelated, new Class<?>[0], (proxy, method, arguments) -> null)
        .getClass();
  }
}
