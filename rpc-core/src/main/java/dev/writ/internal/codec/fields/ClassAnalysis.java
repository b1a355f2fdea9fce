package dev.writ.internal.codec.fields;

import static dev.writ.internal.codec.fields.StateChecks.check;
import static java.lang.reflect.Modifier.isFinal;
import static java.lang.reflect.Modifier.isStatic;
import static java.lang.reflect.Modifier.isTransient;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import com.google.common.reflect.TypeToken;
import dev.writ.internal.codec.classes.Access;
import dev.writ.internal.codec.fields.Structure.Step;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link Structure} of a class that is no record. Its state is its fields, but for the
 * static and transient ones. The class's own constructor and setters restore them where they can,
 * so that their checks apply, and no final field is written from outside.
 */
final class ClassAnalysis {
  /** A constructor, and for each parameter the index of the field that it is stored in. */
  private record Candidate(Constructor<?> constructor, List<Integer> fields, ParameterFlow flow) {
    /** Whether this is a final field that the constructor neither takes nor always sets alike. */
    boolean misses(Field field) {
      Class<?> held = field.getType();
      boolean isPlain = held.isPrimitive() || held.isEnum() || held == String.class;
      return isFinal(field.getModifiers()) && !(isPlain && flow.isConstant(field.getName()));
    }

    boolean passesDefaultsTo(Candidate other) {
      return other.fields.size() > fields.size() && flow.runs(other.constructor);
    }
  }

  private final Class<?> type;
  private final List<Field> state;
  private final ClassFile.Cache files = new ClassFile.Cache();

  private ClassAnalysis(Class<?> type) {
    this.type = type;
    state = instanceFields(type).stream().filter(f -> !isTransient(f.getModifiers())).toList();
  }

  static Structure structureOf(Class<?> type) {
    try {
      ClassAnalysis analysis = new ClassAnalysis(type);
      Field instance = Singletons.instanceOf(type);
      return instance != null ? analysis.ofSingleton(instance) : analysis.ofFields();
    } catch (ReflectiveOperationException | LinkageError | TypeNotPresentException e) {
      throw new IllegalArgumentException("Its fields and constructors cannot be read: " + e, e);
    }
  }

  /** Those of ancestors first. */
  static List<Field> instanceFields(@Nullable Class<?> type) {
    if (type == null) {
      return new ArrayList<>();
    }
    List<Field> fields = instanceFields(type.getSuperclass());
    Arrays.stream(type.getDeclaredFields())
        .filter(field -> !isStatic(field.getModifiers()))
        .forEach(fields::add);
    return fields;
  }

  private Structure ofSingleton(Field instance) {
    StateChecks.checkSingleton(type);
    return new Structure(type, List.of(), new Factory.Singleton(Access.open(instance)), List.of());
  }

  private Structure ofFields() throws ReflectiveOperationException {
    StateChecks.checkFields(type);
    List<Property> properties = state.stream().map(Property::of).toList();
    Candidate chosen = chooseConstructor();
    Map<Integer, Defaults.Source> defaults = new HashMap<>();
    for (int taken : chosen.fields) {
      defaults.computeIfAbsent(taken, index -> Defaults.of(type, state.get(index), files));
    }
    Factory factory =
        new Factory.ByConstructor(chosen.constructor, Ints.toArray(chosen.fields), defaults);
    List<Step> steps = new ArrayList<>();
    List<Step> afterwards = new ArrayList<>(); // One setter may change another's field.
    boolean settersMatter = !state.stream().allMatch(this::hasPlainSetterOrNone);
    for (int i = 0; i < state.size(); i++) {
      Field field = state.get(i);
      if (isFinal(field.getModifiers())) {
        afterwards.add(new Step(i, FieldHandles.verify(field, factory.takes(i))));
        continue;
      }
      if (!factory.takes(i)) {
        Method setter = settersMatter ? setterOf(field) : null;
        steps.add(
            new Step(
                i,
                setter == null || ParameterFlow.of(type, setter, files).changesInPlace(0)
                    ? FieldHandles.assign(field)
                    : FieldHandles.callSetter(field, Access.open(setter))));
      }
      if (factory.takes(i) || settersMatter) {
        afterwards.add(new Step(i, FieldHandles.correct(field)));
      }
    }
    steps.addAll(afterwards);
    for (int i = 0; i < state.size(); i++) {
      if (isNeverNullInKotlin(state.get(i))) {
        steps.add(new Step(i, FieldHandles.refuseNull(state.get(i))));
      }
    }
    return new Structure(type, properties, factory, List.copyOf(steps));
  }

  /** Where that holds for all fields, writing each once makes a bean as fast as a record. */
  private boolean hasPlainSetterOrNone(Field field) {
    Method setter = setterOf(field);
    if (setter == null) {
      return true;
    }
    ClassFile file = files.of(setter.getDeclaringClass());
    return file != null && file.onlyStores(setter, field);
  }

  /** Kotlin's own checks are only in its public constructors and setters. */
  private boolean isNeverNullInKotlin(Field field) {
    Class<?> owner = field.getDeclaringClass();
    boolean isKotlin =
        Arrays.stream(owner.getDeclaredAnnotations())
            .anyMatch(each -> each.annotationType().getName().equals("kotlin.Metadata"));
    ClassFile file = isKotlin ? files.of(owner) : null;
    return file != null && file.isNotNull(field);
  }

  /**
   * The one that leaves the fewest fields to be written past the class's own checks. One that only
   * passes defaults to another loses, since the checks and derived fields would see those.
   */
  private Candidate chooseConstructor() {
    List<Candidate> all =
        Arrays.stream(type.getDeclaredConstructors())
            .filter(constructor -> !constructor.isSynthetic())
            .map(this::match)
            .filter(Objects::nonNull)
            .toList();
    boolean derives = // No setter can work such a field out again.
        instanceFields(type).stream()
            .anyMatch(field -> isTransient(field.getModifiers()) && isFinal(field.getModifiers()));
    Candidate best =
        all.stream()
            .filter(each -> all.stream().noneMatch(each::passesDefaultsTo))
            .min(
                comparingInt((Candidate each) -> leftBy(each, each::misses).size())
                    .thenComparingInt(each -> leftBy(each, f -> setterOf(f) == null).size())
                    .thenComparingInt(each -> derives ? -each.fields.size() : each.fields.size())
                    .thenComparing(each -> each.constructor.toString()))
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "None of its constructors just stores each parameter in a field. Add one"
                            + " that takes every final field, which may be private. Copy a"
                            + " collection with copyOf or addAll, and not with a loop."));
    List<Field> unset = leftBy(best, best::misses);
    check(
        unset.isEmpty(),
        "No constructor takes its final field%s %s. Add one that takes every final field, which may be private, or %s."
            .formatted(
                unset.size() == 1 ? "" : "s",
                unset.stream().map(Field::getName).collect(joining(", ")),
                unset.stream().anyMatch(ClassAnalysis::isContainer)
                    ? "drop the word final (in Kotlin, write var)"
                    : "mark as transient what the class works out for itself"));
    return best;
  }

  /** Such a field is filled later, so marking it transient would lose its content. */
  private static boolean isContainer(Field field) {
    Class<?> held = field.getType();
    return held.isArray()
        || Iterable.class.isAssignableFrom(held)
        || Map.class.isAssignableFrom(held);
  }

  private List<Field> leftBy(Candidate candidate, Predicate<Field> counted) {
    return IntStream.range(0, state.size())
        .filter(index -> !candidate.fields.contains(index))
        .mapToObj(state::get)
        .filter(counted)
        .toList();
  }

  /** Null unless each parameter has a field of its own. */
  private @Nullable Candidate match(Constructor<?> constructor) {
    List<String> names = state.stream().map(Field::getName).toList();
    ParameterFlow flow = ParameterFlow.of(type, constructor, files);
    List<Integer> fields = new ArrayList<>();
    for (Parameter parameter : constructor.getParameters()) {
      String name = flow.fieldOf(fields.size(), names);
      int index = name == null ? -1 : names.indexOf(name);
      if (index < 0 || fields.contains(index) || !takes(parameter, state.get(index))) {
        return null;
      }
      fields.add(index);
    }
    return new Candidate(constructor, fields, flow);
  }

  private boolean takes(Parameter parameter, Field field) {
    Class<?> held = TypeToken.of(type).resolveType(field.getGenericType()).getRawType();
    return parameter.getType().isAssignableFrom(held);
  }

  private @Nullable Method setterOf(Field field) {
    String name = field.getName();
    String capitalized = Ascii.toUpperCase(name.charAt(0)) + name.substring(1);
    // Lombok and Kotlin give isPaid the setter setPaid.
    for (String suffix : List.of(capitalized, name.replaceFirst("^is(?=\\p{Lu})", ""))) {
      try {
        Method setter = type.getMethod("set" + suffix, field.getType());
        if (!isStatic(setter.getModifiers())) {
          return setter;
        }
      } catch (NoSuchMethodException e) {
        // The field is then written directly.
      }
    }
    return null;
  }
}
