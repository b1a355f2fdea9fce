package dev.writ.internal.codec.fields;

import com.google.common.base.Throwables;
import dev.writ.internal.codec.classes.Access;
import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record's component or a class's field. Immutable. */
public final class Property {
  /** The record's accessor, or the field itself. */
  private final Member source;

  private final Type type;
  private final Class<?> erasure;
  private final List<AnnotatedElement> annotated;

  private Property(Member source, Type type, Class<?> erasure, List<AnnotatedElement> annotated) {
    this.source = source;
    this.type = type;
    this.erasure = erasure;
    this.annotated = annotated;
  }

  static Property of(Field field) {
    return new Property(
        Access.open(field), field.getGenericType(), field.getType(), List.of(field));
  }

  static Property of(RecordComponent component) {
    Method accessor = Access.open(component.getAccessor());
    List<AnnotatedElement> annotated;
    try {
      // Kotlin's @JvmRecord may annotate only the field.
      annotated =
          List.of(component, component.getDeclaringRecord().getDeclaredField(component.getName()));
    } catch (NoSuchFieldException generatedWithoutOne) {
      annotated = List.of(component);
    }
    return new Property(accessor, component.getGenericType(), component.getType(), annotated);
  }

  public String name() {
    return source.getName();
  }

  /** The class that declares it, whose variables its {@link #type} may mention. */
  public Class<?> owner() {
    return source.getDeclaringClass();
  }

  public Type type() {
    return type;
  }

  public Class<?> erasure() {
    return erasure;
  }

  public boolean has(Class<? extends Annotation> annotation) {
    return annotated.stream().anyMatch(element -> element.isAnnotationPresent(annotation));
  }

  /** {@code (owner) -> erasure}. */
  public MethodHandle getter() throws IllegalAccessException {
    return source instanceof Field field
        ? MethodHandles.lookup().unreflectGetter(field)
        : MethodHandles.lookup().unreflect((Method) source);
  }

  public @Nullable Object get(Object instance) {
    try {
      return source instanceof Field field
          ? field.get(instance)
          : ((Method) source).invoke(instance);
    } catch (InvocationTargetException e) {
      Throwables.throwIfUnchecked(e.getTargetException());
      throw new IllegalStateException(e.getTargetException());
    } catch (IllegalAccessException e) {
      throw new LinkageError("It was opened", e);
    }
  }
}
