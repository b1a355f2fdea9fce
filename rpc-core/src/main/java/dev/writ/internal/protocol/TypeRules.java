package dev.writ.internal.protocol;

import dev.writ.internal.value.Values;
import dev.writ.io.Codec;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one client or server was told about types: its codecs and what peers may name. */
public record TypeRules(Values values, Set<Class<?>> allowed, Set<String> allowedPackages) {
  public static TypeRules of(
      Map<Class<?>, Codec<?>> codecs,
      Set<Class<?>> allowed,
      Set<String> allowedPackages,
      @Nullable Object hadoopConfiguration) {
    Set<Class<?>> classes = Set.copyOf(allowed);
    Set<String> packages = Set.copyOf(allowedPackages);
    return new TypeRules(
        new Values(Map.copyOf(codecs), classes, packages, hadoopConfiguration), classes, packages);
  }
}
