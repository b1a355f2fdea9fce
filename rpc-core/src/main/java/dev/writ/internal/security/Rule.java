package dev.writ.internal.security;

import static com.google.common.base.Preconditions.checkArgument;

import dev.writ.internal.protocol.ProtocolId;
import dev.writ.internal.protocol.Service;
import dev.writ.internal.protocol.Services;
import dev.writ.security.Caller;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Permits some callers some methods.
 *
 * @param protocol null for all protocols
 * @param methods empty for all methods
 */
public record Rule(Predicate<Caller> callers, @Nullable Class<?> protocol, Set<String> methods) {
  /** Refuses a rule that names something which is not served, since it is surely a slip. */
  void check(Services services) {
    if (protocol == null) {
      return;
    }
    Service service = services.find(ProtocolId.of(protocol));
    checkArgument(
        service != null, "A rule permits %s, which this server does not serve", protocol.getName());
    for (String method : methods) {
      checkArgument(
          !service.methodsNamed(method).isEmpty(),
          "A rule permits %s.%s, but there is no such remote method",
          protocol.getName(),
          method);
    }
  }
}
