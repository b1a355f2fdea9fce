package dev.writ.internal.call;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.writ.internal.base.Checks;
import dev.writ.internal.base.Limits;
import dev.writ.internal.base.Time;
import dev.writ.internal.codec.classes.Supertypes;
import dev.writ.internal.codec.value.Values;
import dev.writ.internal.threads.NettyVersion;
import dev.writ.io.Codec;
import dev.writ.rpc.Added;
import dev.writ.rpc.Interceptor;
import io.netty.util.concurrent.Ticker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the client's and the server's builder both collect. Owned by the builder's thread. */
public final class SharedSettings {
  private static final int LARGEST_MESSAGE = 1 << 30;

  private final List<Interceptor> interceptors = new ArrayList<>();
  private final Map<Class<?>, Codec<?>> codecs = new HashMap<>();
  private final Set<Class<?>> allowed = new HashSet<>();
  private final Set<String> allowedPackages = new HashSet<>();
  private @Nullable Object hadoopConfiguration;
  private @Nullable Integer maxMessageBytes;
  private int maxReceivedBytes = Integer.MAX_VALUE;
  private @Nullable Integer maxCalls;
  private @Nullable Long maxBufferedBytes;
  private int maxSharedConnections = 64;
  private Duration silenceTimeout = Duration.ofSeconds(20);
  private Ticker clock;

  public SharedSettings() {
    NettyVersion.check();
    clock = Ticker.systemTicker(); // After the check, since Netty 4.1 has no Ticker.
  }

  /**
   * Replaces the clock of deadlines and timers, for tests. A handler's calls inherit its deadline,
   * so a server and the clients that its handlers use need the same clock.
   */
  public void clock(Ticker replacement) {
    clock = replacement;
  }

  public Ticker clock() {
    return clock;
  }

  public void intercept(Interceptor interceptor) {
    interceptors.add(requireNonNull(interceptor, "interceptor"));
  }

  public void codec(Class<?> type, Codec<?> codec) {
    codecs.put(requireNonNull(type, "type"), requireNonNull(codec, "codec"));
  }

  public void allow(Class<?>... types) {
    allowed.addAll(List.of(types));
  }

  public void allowPackage(String name) {
    checkArgument(
        !name.contains("*") && !name.endsWith("."),
        "allowPackage takes one exact name such as com.example, but was given %s",
        name);
    allowedPackages.add(name);
  }

  public void hadoopConfiguration(Object configuration) {
    checkArgument(
        Supertypes.named("org.apache.hadoop.conf.Configuration", configuration.getClass()) != null,
        "hadoopConfiguration takes Hadoop's Configuration, but was given a %s",
        configuration.getClass().getName());
    hadoopConfiguration = configuration;
  }

  public void maxMessageBytes(int bytes) {
    if (Checks.positive(bytes, "maxMessageBytes") > LARGEST_MESSAGE) {
      throw new IllegalArgumentException(
          "maxMessageBytes must be at most " + LARGEST_MESSAGE + ", but was " + bytes);
    }
    maxMessageBytes = bytes;
  }

  public void maxRequestBytes(int bytes) {
    maxReceivedBytes = Checks.positive(bytes, "maxRequestBytes");
  }

  public void maxCalls(int calls) {
    maxCalls = Checks.positive(calls, "maxCalls");
  }

  public void maxBufferedBytes(long bytes) {
    maxBufferedBytes = Checks.positive(bytes, "maxBufferedBytes");
  }

  public void maxSharedConnections(int connections) {
    if (connections < 0) {
      throw new IllegalArgumentException(
          "maxSharedConnections must not be negative, but was " + connections);
    }
    maxSharedConnections = connections;
  }

  public int maxSharedConnections() {
    return maxSharedConnections;
  }

  public void silenceTimeout(Duration timeout) {
    silenceTimeout = Checks.positive(timeout, "silenceTimeout");
  }

  public List<Interceptor> interceptors() {
    return List.copyOf(interceptors);
  }

  public Values values() {
    return new Values(codecs, allowed, allowedPackages, hadoopConfiguration, Added.class);
  }

  /** Fills in what was not set, so that the limits fit each other and a heap of this size. */
  public Limits limits(long heapBytes) {
    long forMessage = maxMessageBytes == null ? 0 : 2L * maxMessageBytes;
    long bytes = maxBufferedBytes != null ? maxBufferedBytes : Math.max(heapBytes / 4, forMessage);
    long message =
        Math.min(maxMessageBytes != null ? maxMessageBytes : 64 << 20, bytes - bytes / 4);
    int calls = maxCalls != null ? maxCalls : (int) Math.min(1 << 18, heapBytes / (16 << 10));
    int received = (int) Math.min(message, maxReceivedBytes);
    return new Limits((int) message, received, calls, bytes, Time.nanos(silenceTimeout));
  }
}
