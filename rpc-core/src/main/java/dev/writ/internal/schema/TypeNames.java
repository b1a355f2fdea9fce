package dev.writ.internal.schema;

import static java.util.stream.Collectors.joining;

import dev.writ.internal.codec.classes.WireNames;
import dev.writ.internal.codec.value.Kind;
import dev.writ.internal.codec.value.WireType;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How types are spelled in the text of a schema. */
public final class TypeNames {
  static final String STREAM = "Stream";

  /** Stands for an {@code InputStream} in the text, where older parsers accept a codec. */
  static final WireType INPUT_STREAM = WireType.named(Kind.CODEC, "built-in.InputStream");

  /** Separates the number that tells apart two types of one label, as in {@code Page#2}. */
  static final char NAMESAKE = '#';

  private static final Map<String, WireType> PLAIN = new HashMap<>();
  private static final Map<String, Kind> GENERIC =
      Map.of("List", Kind.LIST, "Set", Kind.SET, "Map", Kind.MAP, "Optional", Kind.OPTIONAL);

  static {
    for (Kind kind : Kind.values()) {
      if (kind.arity() == 0 && !kind.isDefined() && !kind.isOpaque()) {
        WireType type = WireType.of(kind);
        PLAIN.put(type.toString(), type);
        if (kind.isPrimitive()) {
          WireType box = WireType.of(Kind.BOX, type);
          PLAIN.put(box.toString(), box);
        }
      }
    }
  }

  private TypeNames() {}

  /** The type that needs no declaration to go by this name, if any. */
  static @Nullable WireType builtIn(String name) {
    String writable = WireNames.HADOOP_PREFIX + name;
    return WireNames.builtIn(writable) != null
        ? WireType.named(Kind.WRITABLE, writable)
        : PLAIN.get(name);
  }

  static @Nullable Kind generic(String name) {
    return GENERIC.get(name);
  }

  static boolean isReserved(String name) {
    return builtIn(name) != null
        || generic(name) != null
        || name.equals(STREAM)
        || name.equals("void");
  }

  static boolean isBuiltInWritable(WireType type) {
    return type.kind() == Kind.WRITABLE && WireNames.builtIn(type.name()) != null;
  }

  /** What people call a record, an enum, a sealed type or a class. */
  public static String label(WireType type) {
    return type.kind().isOpaque() ? shortName(type.name()) : type.name();
  }

  /** A class's name without its package and its outer classes. */
  public static String shortName(String name) {
    return name.substring(Math.max(name.lastIndexOf('.'), name.lastIndexOf('$')) + 1);
  }

  static String withoutNumber(String name) {
    int mark = name.indexOf(NAMESAKE);
    return mark < 0 ? name : name.substring(0, mark);
  }

  /** Spells a parameter or a result, asking {@code names} for each type that has a name. */
  public static String spell(Operation.Value value, Function<WireType, String> names) {
    if (value.isInputStream()) {
      return names.apply(INPUT_STREAM);
    }
    String type = spell(value.type(), names);
    return value.isStream() ? STREAM + "<" + type + ">" : type;
  }

  /** Spells a type, asking {@code names} for each part that has a name. */
  public static String spell(WireType type, Function<WireType, String> names) {
    return switch (type.kind()) {
      case ARRAY -> spell(type.argument(0), names) + "[]";
      case LIST, SET, MAP, OPTIONAL ->
          type.arguments().stream()
              .map(argument -> spell(argument, names))
              .collect(joining(", ", type.erasure() + "<", ">"));
      case ENUM, RECORD, SEALED, WRITABLE, CODEC -> names.apply(type);
      default -> type.toString();
    };
  }
}
