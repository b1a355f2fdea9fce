package dev.writ.internal.codec.fields;

import dev.writ.internal.codec.fields.ClassFile.Reference;
import java.util.regex.Pattern;

/** What {@link ParameterFlow} knows of the methods of the JDK, Guava and Kotlin. */
final class KnownCalls {
  /** Applied to its own result, each gives an equal one, and none reaches outside the value. */
  private static final Pattern KEEPING =
      anyOf(
          ".*#clone",
          "java.util.Objects#requireNonNull.*",
          "java.util.*#(copyOf|unmodifiable.*|stream|toList|getTime)",
          "java.util.(concurrent.)?\\w*(List|Set|Map|Deque|Queue|Vector|Date)#<init>",
          "java.lang.(Boolean|Character|Byte|Short|Integer|Long|Float|Double)#(valueOf|.*Value)",
          "java.lang.String#(strip|trim|intern|toLowerCase|toUpperCase)",
          "java.math.BigDecimal#(setScale|stripTrailingZeros)",
          "java.time.*#truncatedTo",
          ".*google.common.*#(checkNotNull|copyOf)",
          "kotlin.collections.*#to(Mutable)?(List|Set|Map)");

  private static final Pattern CHANGING =
      Pattern.compile(
          "(java.util|kotlin.collections).*#(add|remove|retain|put|set|replace|compute|merge|clear"
              + "|offer|poll|push|pop|sort(?!ed)|reverse(?!d)|shuffle(?!d)|rotate|swap|fill|flip).*");

  private KnownCalls() {}

  private static Pattern anyOf(String... patterns) {
    return Pattern.compile(String.join("|", patterns));
  }

  /** Whether it returns its argument checked, copied or in a normal form. */
  static boolean keepsValue(Reference method) {
    return matches(KEEPING, method);
  }

  /** Whether it changes its receiver, or without one its first argument. */
  static boolean changesInPlace(Reference method) {
    return matches(CHANGING, method);
  }

  /** Of those, whether it copies all of one container into another. */
  static boolean fills(Reference method) {
    return method.name().equals("addAll") || method.name().equals("putAll");
  }

  private static boolean matches(Pattern pattern, Reference method) {
    return pattern.matcher(method.owner() + "#" + method.name()).matches();
  }
}
