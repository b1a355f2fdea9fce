package dev.writ.rpc;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A call as an {@link Interceptor} sees it. */
public interface Call {
  /** The name by which peers know the protocol. */
  String protocol();

  /** On a client, the target that the proxy was made for. Empty on a server. */
  Optional<String> target();

  /** The method of the protocol's interface. */
  Method method();

  /** The arguments, in a list that cannot be changed. */
  List<@Nullable Object> arguments();

  /** The entries that travel with the call. On a client they can be changed before proceeding. */
  Map<String, String> metadata();

  /** Goes on to the next interceptor, and after the last to the server or the handler. */
  @Nullable Object proceed() throws Exception;
}
