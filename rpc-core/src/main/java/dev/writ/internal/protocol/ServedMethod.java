package dev.writ.internal.protocol;

import dev.writ.internal.codec.classes.Access;
import dev.writ.internal.hadoop.HadoopRuntime;
import dev.writ.internal.threads.Pace;
import dev.writ.rpc.NonBlocking;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * A method of a protocol, bound to the object that serves it.
 *
 * @param hadoop the Hadoop that the handler could ask who is calling, if there is one
 */
public record ServedMethod(
    RemoteMethod remote,
    MethodHandle handler,
    boolean isNonBlocking,
    @Nullable HadoopRuntime hadoop,
    Pace pace) {
  static ServedMethod of(RemoteMethod remote, Object implementation) {
    Method method = remote.method();
    Class<?> type = implementation.getClass();
    try {
      MethodHandle handler =
          MethodHandles.lookup()
              .unreflect(Access.open(method))
              .asFixedArity()
              .bindTo(implementation)
              .asType(MethodType.genericMethodType(remote.arity()))
              .asSpreader(Object[].class, remote.arity());
      Method implemented = type.getMethod(method.getName(), method.getParameterTypes());
      boolean nonBlocking =
          method.isAnnotationPresent(NonBlocking.class)
              || implemented.isAnnotationPresent(NonBlocking.class);
      return new ServedMethod(
          remote, handler, nonBlocking, HadoopRuntime.visibleTo(type), new Pace());
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException("Cannot call " + remote + " on " + type.getName(), e);
    }
  }

  /** The same method, kept off the I/O thread. */
  public ServedMethod blocking() {
    return new ServedMethod(remote, handler, /* isNonBlocking= */ false, hadoop, pace);
  }

  public @Nullable Object invoke(@Nullable Object[] arguments) throws Throwable {
    return (Object) handler.invokeExact(arguments);
  }
}
