package dev.writ.client;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Set;
import java.util.TreeSet;

/**
 * The JDK puts the proxy of a public interface into a package of its own. There, returning a class
 * that is not public would throw an {@link IllegalAccessError}, after the call has run.
 */
final class ProxyAccess {
  private ProxyAccess() {}

  static void check(Class<?> protocol) {
    if (!Modifier.isPublic(protocol.getModifiers())) {
      return;
    }
    Set<String> hidden = new TreeSet<>();
    for (Method method : protocol.getMethods()) {
      if (!Modifier.isStatic(method.getModifiers()) && isHidden(method.getReturnType())) {
        hidden.add(method.getReturnType().getTypeName());
      }
    }
    if (!hidden.isEmpty()) {
      throw new IllegalArgumentException(
          "%s is public, so its proxy can return only public classes. Make %s public."
              .formatted(protocol.getSimpleName(), String.join(" and ", hidden)));
    }
  }

  /** To the JVM a protected class is public, and an array is as its elements are. */
  private static boolean isHidden(Class<?> type) {
    return (type.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) == 0;
  }
}
