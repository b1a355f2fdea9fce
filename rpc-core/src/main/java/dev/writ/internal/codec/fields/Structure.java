package dev.writ.internal.codec.fields;

import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.foldArguments;
import static java.lang.invoke.MethodHandles.permuteArguments;
import static java.lang.invoke.MethodType.methodType;

import dev.writ.internal.codec.classes.PerClass;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A type with named fields, be it a record or a class. An instance comes from a {@link Factory},
 * which takes some of the values, and then from the steps that put in the others. Immutable.
 */
public final class Structure {
  private static final PerClass<Structure> OF_CLASS =
      new PerClass<>(type -> type.isRecord() ? ofRecord(type) : ClassAnalysis.structureOf(type));

  /**
   * Gives an instance one property's value.
   *
   * @param action {@code (Object instance, value) -> void}
   */
  record Step(int property, MethodHandle action) {}

  private final Class<?> type;
  private final List<Property> properties;
  private final Factory factory;
  private final List<Step> steps;
  private final long footprint;

  Structure(Class<?> type, List<Property> properties, Factory factory, List<Step> steps) {
    this.type = type;
    this.properties = properties;
    this.factory = factory;
    this.steps = steps;
    footprint = factory.footprint();
  }

  /**
   * The structure of a record, or of a concrete class that is not the JDK's.
   *
   * @throws IllegalArgumentException if its state cannot be restored, with the reason and a remedy
   */
  public static Structure of(Class<?> type) {
    return OF_CLASS.get(type);
  }

  private static Structure ofRecord(Class<?> record) {
    List<Property> properties =
        Arrays.stream(record.getRecordComponents()).map(Property::of).toList();
    return new Structure(record, properties, Factory.canonical(record, properties), List.of());
  }

  public Class<?> type() {
    return type;
  }

  /** In the order of their declaration, those of ancestors first. */
  public List<Property> properties() {
    return properties;
  }

  /** What an instance takes of the heap, without what its fields refer to. */
  public long footprint() {
    return footprint;
  }

  public boolean hasTransientFields() {
    return transientFields().findAny().isPresent();
  }

  private Stream<Field> transientFields() {
    return ClassAnalysis.instanceFields(type).stream()
        .filter(field -> Modifier.isTransient(field.getModifiers()));
  }

  /** The transient fields, and these properties. The caller keeps the result, which learns. */
  public UnsentFields unsent(BitSet absent) {
    List<Property> fields = new ArrayList<>();
    if (!type.isRecord() && !(factory instanceof Factory.Singleton)) {
      transientFields().filter(Field::trySetAccessible).map(Property::of).forEach(fields::add);
      absent.stream().forEach(index -> fields.add(properties.get(index)));
    }
    return new UnsentFields(fields);
  }

  /** The only instance that can arrive, if this is such a class as a Kotlin {@code object}. */
  public @Nullable Object singleton() throws IllegalAccessException {
    return factory instanceof Factory.Singleton only ? only.instance().get(null) : null;
  }

  /**
   * Makes an instance, and throws whatever the class's own code does.
   *
   * @param absent the properties that nobody gave a value. Each keeps the default that the class
   *     gives it, and without one gets its entry in {@code values}.
   */
  public Object create(@Nullable Object[] values, BitSet absent) throws Throwable {
    Object instance = factory.make(values, absent);
    for (Step step : steps) {
      int index = step.property;
      if (!absent.get(index)
          || (!factory.takes(index) && properties.get(index).get(instance) == null)) {
        step.action.invoke(instance, values[index]);
      }
    }
    return instance;
  }

  /** {@link #create} with nothing absent, as {@code (each value, erased) -> Object}. */
  public MethodHandle creator() throws IllegalAccessException {
    List<Class<?>> erasures = new ArrayList<>();
    properties.forEach(property -> erasures.add(property.erasure()));
    MethodType creating = methodType(Object.class, erasures).erase();
    MethodHandle make = factory.handle(creating);
    if (steps.isEmpty()) {
      return make;
    }
    MethodHandle result =
        dropArguments(MethodHandles.identity(Object.class), 1, creating.parameterList());
    MethodHandle fill = inOrder(steps, result.type().changeReturnType(void.class));
    return foldArguments(foldArguments(result, fill), make);
  }

  /** Each fold takes stack, so the steps are split in halves and not folded one by one. */
  private static MethodHandle inOrder(List<Step> steps, MethodType filling) {
    if (steps.size() == 1) {
      return permuteArguments(steps.get(0).action, filling, 0, 1 + steps.get(0).property);
    }
    int middle = steps.size() / 2;
    return foldArguments(
        inOrder(steps.subList(middle, steps.size()), filling),
        inOrder(steps.subList(0, middle), filling));
  }
}
