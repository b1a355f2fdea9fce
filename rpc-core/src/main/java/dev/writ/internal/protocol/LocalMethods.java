package dev.writ.internal.protocol;

import dev.writ.internal.codec.classes.Access;
import dev.writ.internal.codec.classes.Supertypes;
import dev.writ.rpc.Local;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/** The methods of an interface that never leave the caller's JVM. */
public final class LocalMethods {
  private LocalMethods() {}

  static boolean isLocal(Class<?> protocol, Method method) {
    return Modifier.isStatic(method.getModifiers())
        || isOfObject(method)
        || isClose(protocol, method)
        || (method.isDefault()
            && (method.isBridge()
                || method.isAnnotationPresent(Local.class)
                || Supertypes.isOfJdk(method.getDeclaringClass())));
  }

  public static boolean isClose(Class<?> protocol, Method method) {
    return AutoCloseable.class.isAssignableFrom(protocol)
        && method.getName().equals("close")
        && method.getParameterCount() == 0;
  }

  /** Runs the body of a default method on a proxy. */
  public static @Nullable Object invokeDefault(
      Object proxy, Method method, @Nullable Object[] arguments) throws Throwable {
    Class<?> owner = method.getDeclaringClass();
    if (Modifier.isPublic(owner.getModifiers())
        && owner.getModule().isExported(owner.getPackageName())) {
      LocalMethods.class.getModule().addReads(owner.getModule());
      return InvocationHandler.invokeDefault(proxy, method, arguments);
    }
    return Access.lookupIn(owner)
        .unreflectSpecial(method, owner)
        .asFixedArity()
        .bindTo(proxy)
        .invokeWithArguments(arguments);
  }

  private static boolean isOfObject(Method method) {
    return switch (method.getName()) {
      case "toString", "hashCode" -> method.getParameterCount() == 0;
      case "equals" ->
          method.getParameterCount() == 1 && method.getParameterTypes()[0] == Object.class;
      default -> false;
    };
  }
}
