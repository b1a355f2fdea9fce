package dev.writ.internal.protocol;

import dev.writ.internal.call.Failure;
import dev.writ.internal.classes.ClassPolicy;
import dev.writ.internal.hadoop.RetrySignals;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** The exceptions that reach one method's caller as their own class. Immutable. */
public final class DeclaredExceptions {
  private static final List<Class<?>> ALWAYS =
      List.of(
          IllegalArgumentException.class,
          IllegalStateException.class,
          UnsupportedOperationException.class,
          NoSuchElementException.class);

  private final List<Class<?>> declared = new ArrayList<>(ALWAYS);
  private final ClassPolicy policy;

  DeclaredExceptions(List<Class<?>> thrown, ClassPolicy policy) {
    this.policy = policy;
    declared.addAll(thrown);
  }

  /**
   * False for a user's exception that no caller could ever catch by a class in the throws clause.
   */
  boolean canArrive(Class<?> thrown) {
    return LocalMethods.isOfJdk(thrown)
        || Modifier.isAbstract(thrown.getModifiers())
        || declared.stream()
            .anyMatch(type -> type.isAssignableFrom(thrown) && ExceptionMaker.canMake(type));
  }

  /** Whether the protocol expects the handler to throw this. */
  public boolean covers(Class<?> type) {
    return declared.stream().anyMatch(ancestor -> ancestor.isAssignableFrom(type));
  }

  public boolean declaresIoException() {
    return declared.contains(IOException.class);
  }

  /** The handler's exception as the nearest class that the caller may be given, if there is one. */
  public @Nullable Throwable rebuild(Failure failure) {
    for (String name : failure.classNames()) {
      Class<?> type = permitted(name);
      // A CancellationException would make the caller's future look cancelled.
      if (type != null && covers(type) && type != CancellationException.class) {
        Throwable made = ExceptionMaker.make(type, failure.message());
        if (made != null) {
          RetrySignals.received(made);
          return made;
        }
      }
    }
    return null;
  }

  /** Finds a class that a peer may name, without initializing it. */
  private @Nullable Class<?> permitted(String name) {
    for (Class<?> type : declared) {
      if (type.getName().equals(name)) {
        return type;
      }
    }
    return policy.findException(name);
  }
}
