package dev.writ.internal.call;

import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.rpc.Call;
import dev.writ.rpc.Interceptor;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One call's way through the interceptors of a client or a server. */
public abstract class Interception {
  private final List<Interceptor> interceptors;
  private final RemoteMethod method;
  private final @Nullable Object[] arguments;
  private final Map<String, String> metadata;

  protected Interception(
      List<Interceptor> interceptors,
      RemoteMethod method,
      @Nullable Object[] arguments,
      Map<String, String> metadata) {
    this.interceptors = interceptors;
    this.method = method;
    this.arguments = arguments;
    this.metadata = metadata;
  }

  /** What the last interceptor proceeds to. */
  protected abstract @Nullable Object last() throws Throwable;

  protected Optional<String> target() {
    return Optional.empty();
  }

  public final @Nullable Object run() throws Exception {
    return new Stage(0).proceed();
  }

  /** Lets a method's declared {@code Throwable} pass through interceptors unwrapped. */
  @SuppressWarnings("unchecked")
  private static <T extends Throwable> RuntimeException asIs(Throwable thrown) throws T {
    throw (T) thrown;
  }

  /** Each interceptor has its own, so that it may proceed later, or more than once. */
  private final class Stage implements Call {
    private final int next;

    Stage(int next) {
      this.next = next;
    }

    @Override
    public String protocol() {
      return method.protocol().name();
    }

    @Override
    public Optional<String> target() {
      return Interception.this.target();
    }

    @Override
    public Method method() {
      return method.method();
    }

    @Override
    public List<@Nullable Object> arguments() {
      return Collections.unmodifiableList(Arrays.asList(arguments));
    }

    @Override
    public Map<String, String> metadata() {
      return metadata;
    }

    @Override
    public @Nullable Object proceed() throws Exception {
      if (next < interceptors.size()) {
        return interceptors.get(next).intercept(new Stage(next + 1));
      }
      try {
        return last();
      } catch (Throwable thrown) {
        throw Interception.<RuntimeException>asIs(thrown);
      }
    }
  }
}
