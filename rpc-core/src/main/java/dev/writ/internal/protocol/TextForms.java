package dev.writ.internal.protocol;

import java.io.File;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Types that are not sendable, but travel in an exception's field as their {@code toString}. */
final class TextForms {
  private static final Map<Type, Function<String, Object>> PARSERS =
      Map.of(Path.class, Path::of, File.class, File::new);

  private TextForms() {}

  static @Nullable Function<String, Object> parserOf(Type type) {
    return PARSERS.get(type);
  }
}
