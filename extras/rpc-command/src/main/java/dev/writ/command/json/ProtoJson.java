package dev.writ.command.json;

import static com.google.common.base.CaseFormat.LOWER_CAMEL;
import static com.google.common.base.CaseFormat.LOWER_UNDERSCORE;
import static com.google.common.base.Preconditions.checkArgument;
import static dev.writ.command.json.FromJson.expected;
import static dev.writ.command.json.ProtoField.call;
import static dev.writ.command.json.ProtoField.callOrNull;

import dev.writ.command.json.JsonText.Numeral;
import dev.writ.internal.codec.classes.Access;
import dev.writ.internal.codec.classes.MessageCodec;
import dev.writ.internal.codec.classes.PerClass;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A generated protobuf message as an object of the fields that its {@code .proto} file declares.
 */
final class ProtoJson {
  private static final PerClass<Boolean> IS_MESSAGE =
      new PerClass<>(type -> MessageCodec.of(type) != null);

  private ProtoJson() {}

  static boolean covers(Class<?> type) {
    return IS_MESSAGE.get(type);
  }

  /** Only the fields that are set. */
  static Map<String, Object> toJson(Object message) throws ReflectiveOperationException {
    Map<String, Object> object = new LinkedHashMap<>();
    for (Map.Entry<?, ?> set : ((Map<?, ?>) call(message, "getAllFields")).entrySet()) {
      ProtoField field = new ProtoField(set.getKey());
      Object value = set.getValue();
      object.put(
          field.name(),
          value instanceof List<?> items ? showAll(items, field) : show(value, field));
    }
    return object;
  }

  private static Object showAll(List<?> items, ProtoField field)
      throws ReflectiveOperationException {
    if (!field.isMap()) {
      List<Object> shown = new ArrayList<>();
      for (Object item : items) {
        shown.add(show(item, field));
      }
      return shown;
    }
    Map<String, Object> object = new LinkedHashMap<>();
    for (Object entry : items) {
      List<ProtoField> parts = ProtoField.allOf(entry);
      Object key = show(call(entry, "getField", parts.get(0).descriptor()), parts.get(0));
      object.put(
          key instanceof Numeral number ? number.text() : key.toString(),
          show(call(entry, "getField", parts.get(1).descriptor()), parts.get(1)));
    }
    return object;
  }

  private static Object show(Object value, ProtoField field) throws ReflectiveOperationException {
    return switch (field.type()) {
      case "MESSAGE", "GROUP" -> toJson(value);
      case "BYTES" -> Scalars.toJson(call(value, "toByteArray"), byte[].class);
      case "UINT32", "FIXED32" -> new Numeral(Integer.toUnsignedString((Integer) value));
      case "UINT64", "FIXED64" -> new Numeral(Long.toUnsignedString((Long) value));
      case "ENUM" ->
          (Integer) call(value, "getIndex") < 0 // A constant that only the peer knows.
              ? new Numeral(call(value, "getNumber").toString())
              : call(value, "getName");
      default -> Scalars.toJson(value, value.getClass());
    };
  }

  static Object fromJson(Object json, Class<?> type, String place)
      throws ReflectiveOperationException {
    return build(Access.open(type.getMethod("newBuilder")).invoke(null), json, place);
  }

  /** A field may also go by its name in camel case, as protobuf's own JSON has it. */
  private static Object build(Object builder, Object json, String place)
      throws ReflectiveOperationException {
    Map<String, ProtoField> fields = new LinkedHashMap<>();
    for (ProtoField field : ProtoField.allOf(builder)) {
      fields.put(field.name(), field);
    }
    List<String> names = List.copyOf(fields.keySet());
    names.forEach(
        name -> fields.putIfAbsent(LOWER_UNDERSCORE.to(LOWER_CAMEL, name), fields.get(name)));
    if (!(json instanceof Map<?, ?> object)) {
      throw expected("an object with " + names, json, place);
    }
    Set<Object> taken = new HashSet<>();
    for (Map.Entry<?, ?> given : object.entrySet()) {
      ProtoField field = fields.get(given.getKey());
      if (field == null) {
        throw FromJson.noSuchField(given.getKey(), names, place);
      } else if (given.getValue() != null) {
        String at = place + "." + given.getKey();
        checkArgument(
            taken.add(choiceOf(field)), "%s: it or another of its oneof is already set", at);
        set(builder, field, given.getValue(), at);
      }
    }
    return call(builder, "build");
  }

  /** The field's oneof, or else the field itself. */
  private static Object choiceOf(ProtoField field) throws ReflectiveOperationException {
    try {
      Object oneof = callOrNull(field.descriptor(), "getContainingOneof");
      return oneof != null ? oneof : field;
    } catch (NoSuchMethodException olderThanOneofs) {
      return field;
    }
  }

  private static void set(Object builder, ProtoField field, Object json, String place)
      throws ReflectiveOperationException {
    if (!field.isRepeated()) {
      call(builder, "setField", field.descriptor(), read(json, builder, field, place));
    } else if (field.isMap() && json instanceof Map<?, ?> object) {
      for (Map.Entry<?, ?> entry : object.entrySet()) {
        Map<String, @Nullable Object> pair = new LinkedHashMap<>(Map.of("key", entry.getKey()));
        pair.put("value", entry.getValue());
        add(builder, field, pair, place + "." + entry.getKey());
      }
    } else if (json instanceof List<?> items) {
      for (int i = 0; i < items.size(); i++) {
        add(builder, field, items.get(i), place + "[" + i + "]");
      }
    } else {
      throw expected(field.isMap() ? "an object" : "an array", json, place);
    }
  }

  private static void add(Object builder, ProtoField field, @Nullable Object json, String place)
      throws ReflectiveOperationException {
    if (json == null) {
      throw expected("a value", null, place);
    }
    call(builder, "addRepeatedField", field.descriptor(), read(json, builder, field, place));
  }

  private static Object read(Object json, Object builder, ProtoField field, String place)
      throws ReflectiveOperationException {
    return switch (field.type()) {
      case "MESSAGE", "GROUP" ->
          build(call(builder, "newBuilderForField", field.descriptor()), json, place);
      case "ENUM" -> constant(json, call(field.descriptor(), "getEnumType"), place);
      case "BYTES" -> byteString(FromJson.scalar(json, byte[].class, place), field);
      case "STRING" -> FromJson.scalar(json, String.class, place);
      case "BOOL" -> FromJson.scalar(unquoted(json), boolean.class, place);
      case "FLOAT" -> FromJson.scalar(json, float.class, place);
      case "DOUBLE" -> FromJson.scalar(json, double.class, place);
      case "UINT32", "FIXED32" -> unsigned(json, Integer.SIZE, place).intValue();
      case "UINT64", "FIXED64" -> unsigned(json, Long.SIZE, place).longValue();
      case "INT64", "SINT64", "SFIXED64" -> FromJson.scalar(unquoted(json), long.class, place);
      default -> FromJson.scalar(unquoted(json), int.class, place);
    };
  }

  /** Protobuf's own JSON quotes long numbers, and the keys of a map are always quoted. */
  private static Object unquoted(Object json) {
    if (json instanceof String text) {
      return text.equals("true") || text.equals("false")
          ? (Object) Boolean.valueOf(text)
          : text.matches("-?\\d+") ? new Numeral(text) : text;
    }
    return json;
  }

  private static BigInteger unsigned(Object json, int bits, String place) {
    if (Scalars.fromJson(json, BigInteger.class) instanceof BigInteger number
        && number.signum() >= 0
        && number.bitLength() <= bits) {
      return number;
    }
    throw expected("a whole number in the range of uint" + bits, json, place);
  }

  private static Object byteString(Object bytes, ProtoField field)
      throws ReflectiveOperationException {
    Class<?> sibling = field.descriptor().getClass();
    return Class.forName(sibling.getPackageName() + ".ByteString", true, sibling.getClassLoader())
        .getMethod("copyFrom", byte[].class)
        .invoke(null, bytes);
  }

  private static Object constant(Object json, Object type, String place)
      throws ReflectiveOperationException {
    List<Object> names = new ArrayList<>();
    for (Object constant : (List<?>) call(type, "getValues")) {
      Object name = call(constant, "getName");
      if (Arrays.asList(name, new Numeral(call(constant, "getNumber").toString())).contains(json)) {
        return constant;
      }
      names.add(name);
    }
    throw expected("one of " + names, json, place);
  }
}
