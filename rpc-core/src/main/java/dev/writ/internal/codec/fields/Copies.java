package dev.writ.internal.codec.fields;

import com.google.common.collect.Iterators;
import com.google.common.collect.Sets;
import dev.writ.internal.codec.classes.PerClass;
import dev.writ.internal.codec.classes.Supertypes;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells a defensive copy from a changed value. A class's equals may look at only an id, so it is
 * asked only where the fields are unknown. What cannot be shown to be alike is not.
 */
final class Copies {
  private static final PerClass<Optional<List<Property>>> FIELDS = new PerClass<>(Copies::fieldsOf);

  private Copies() {}

  static boolean areAlike(@Nullable Object held, @Nullable Object sent) {
    if (held == sent || held == null || sent == null) {
      return held == sent;
    } else if (held instanceof Collection<?> copy && sent instanceof Collection<?> items) {
      return areAlikeInOrder(copy, items) || (copy instanceof Set && holdTheSame(copy, items));
    } else if (held instanceof Map<?, ?> copy && sent instanceof Map<?, ?> entries) {
      return (areAlikeInOrder(copy.keySet(), entries.keySet())
              && areAlikeInOrder(copy.values(), entries.values()))
          || (holdTheSame(copy.keySet(), entries.keySet()) && haveAlikeValues(copy, entries));
    } else if (held instanceof Object[] copy && sent instanceof Object[] items) {
      return areAlikeInOrder(Arrays.asList(copy), Arrays.asList(items));
    } else if (held instanceof Optional<?> copy && sent instanceof Optional<?> content) {
      return areAlike(copy.orElse(null), content.orElse(null));
    }
    return held.getClass() == sent.getClass()
        && FIELDS
            .get(sent.getClass())
            .map(all -> all.stream().allMatch(field -> areAlike(field.get(held), field.get(sent))))
            .orElseGet(() -> Objects.deepEquals(held, sent));
  }

  private static boolean areAlikeInOrder(Collection<?> copy, Collection<?> items) {
    Iterator<?> copied = copy.iterator();
    return copy.size() == items.size()
        && Iterators.all(items.iterator(), item -> areAlike(copied.next(), item));
  }

  /** A copy in another order has no pairs to compare, so it must hold the very same objects. */
  private static boolean holdTheSame(Collection<?> set, Collection<?> items) {
    Set<Object> sent = Sets.newIdentityHashSet();
    sent.addAll(items);
    return set.size() == items.size() && sent.containsAll(set);
  }

  @SuppressWarnings("IdentityHashMapUsage") // The keys are known to be the same objects.
  private static boolean haveAlikeValues(Map<?, ?> copy, Map<?, ?> entries) {
    Map<?, ?> sent = new IdentityHashMap<>(entries);
    return copy.entrySet().stream()
        .allMatch(entry -> areAlike(entry.getValue(), sent.get(entry.getKey())));
  }

  private static Optional<List<Property>> fieldsOf(Class<?> type) {
    boolean isConstant = Enum.class.isAssignableFrom(type) || Singletons.instanceOf(type) != null;
    if (isConstant || type.isArray() || Supertypes.isOfJdk(type)) {
      return Optional.empty();
    }
    try {
      return Optional.of(Structure.of(type).properties());
    } catch (IllegalArgumentException onlyItsCodecKnowsIt) {
      return Optional.empty();
    }
  }
}
