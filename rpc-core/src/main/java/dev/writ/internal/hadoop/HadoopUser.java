package dev.writ.internal.hadoop;

import java.lang.invoke.MethodHandle;
import java.security.AccessControlContext;
import java.security.AccessController;
import java.security.PrivilegedAction;
import org.jspecify.annotations.Nullable;

/**
 * One {@code UserGroupInformation}, as which tasks can run. Immutable.
 *
 * <p>Before Java 23, {@code doAs} walks the stack to make an access control context, which was an
 * eighth of a server's CPU in small calls. So there it runs once, and its context is used again.
 */
@SuppressWarnings("removal") // Only the releases of Java that keep the user there get a context.
final class HadoopUser {
  private static final boolean USER_IS_IN_CONTEXT = Runtime.version().feature() < 23;

  private final MethodHandle doAs;
  private final Object user;
  private final @Nullable AccessControlContext context;

  HadoopUser(MethodHandle doAs, Object user) throws Throwable {
    this.doAs = doAs;
    this.user = user;
    context = USER_IS_IN_CONTEXT ? (AccessControlContext) doAs(AccessController::getContext) : null;
  }

  void run(Runnable task) throws Throwable {
    PrivilegedAction<@Nullable Void> action =
        () -> {
          task.run();
          return null;
        };
    Object unused = context == null ? doAs(action) : AccessController.doPrivileged(action, context);
  }

  private @Nullable Object doAs(PrivilegedAction<?> action) throws Throwable {
    return (Object) doAs.invokeExact(user, (Object) action);
  }
}
