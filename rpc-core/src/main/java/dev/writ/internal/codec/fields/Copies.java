package dev.writ.internal.codec.fields;

import com.google.common.collect.Iterators;
import dev.writ.internal.codec.classes.Supertypes;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells a defensive copy from a changed value, even where a class does not define equals. */
final class Copies {
  private Copies() {}

  static boolean areAlike(@Nullable Object held, @Nullable Object sent) {
    if (held == sent || held == null || sent == null) {
      return held == sent;
    } else if (held instanceof List<?> copy && sent instanceof List<?> items) {
      return areAlikeInOrder(copy, items);
    } else if (held instanceof Object[] copy && sent instanceof Object[] items) {
      return areAlikeInOrder(Arrays.asList(copy), Arrays.asList(items));
    } else if (held instanceof Optional<?> copy && sent instanceof Optional<?> content) {
      return areAlike(copy.orElse(null), content.orElse(null));
    } else if (held instanceof Collection<?> copy && sent instanceof Collection<?> items) {
      return copy.size() == items.size(); // A copy may have another order, and so no pairs.
    } else if (held instanceof Map<?, ?> copy && sent instanceof Map<?, ?> entries) {
      return copy.size() == entries.size();
    }
    return Objects.deepEquals(held, sent) || haveAlikeFields(held, sent);
  }

  private static boolean areAlikeInOrder(List<?> copy, List<?> items) {
    Iterator<?> copied = copy.iterator();
    return copy.size() == items.size()
        && Iterators.all(items.iterator(), item -> areAlike(copied.next(), item));
  }

  private static boolean haveAlikeFields(Object held, Object sent) {
    Class<?> type = sent.getClass();
    if (held.getClass() != type || sent instanceof Enum<?> || Supertypes.isOfJdk(type)) {
      return false;
    }
    try {
      return Structure.of(type).properties().stream()
          .allMatch(property -> areAlike(property.get(held), property.get(sent)));
    } catch (IllegalArgumentException onlyItsCodecKnowsIt) {
      return true;
    }
  }
}
