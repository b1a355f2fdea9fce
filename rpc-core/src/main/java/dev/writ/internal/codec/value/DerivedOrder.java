package dev.writ.internal.codec.value;

import dev.writ.internal.codec.bytes.Input;
import dev.writ.internal.codec.classes.ReadScope;
import dev.writ.io.RawComparator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One order for the objects and the bytes of a positional type: field by field. Immutable. */
final class DerivedOrder<T> implements RawComparator<T> {
  private final Coder coder;
  private final Comparator<Object> objects;

  /** The fields of all nested records; null if one can be compared only as an object. */
  private final RawOrder @Nullable [] fields;

  DerivedOrder(Slot root) {
    coder = root.coder();
    List<@Nullable RawOrder> found = new ArrayList<>();
    objects = derive(root, found, 0);
    fields = found.contains(null) ? null : found.toArray(new RawOrder[0]);
  }

  @Override
  public int compare(T left, T right) {
    return objects.compare(left, right);
  }

  @Override
  public int compare(
      byte[] left, int leftStart, int leftLength, byte[] right, int rightStart, int rightLength) {
    if (fields == null) {
      return objects.compare(
          decode(left, leftStart, leftLength), decode(right, rightStart, rightLength));
    }
    int leftAt = leftStart;
    int rightAt = rightStart;
    for (RawOrder field : fields) {
      int leftEnd = field.end(left, leftAt, leftStart + leftLength);
      int rightEnd = field.end(right, rightAt, rightStart + rightLength);
      int order = field.compare(left, leftAt, leftEnd, right, rightAt, rightEnd);
      if (order != 0) {
        return order;
      }
      leftAt = leftEnd;
      rightAt = rightEnd;
    }
    return 0;
  }

  private Object decode(byte[] bytes, int start, int length) {
    try {
      return coder.read(new Input(bytes, start, length), 0);
    } catch (IOException e) {
      throw new IllegalArgumentException("The bytes of a key cannot be read: " + e.getMessage(), e);
    }
  }

  /** Returns the order of a slot's objects, and adds that of its bytes to {@code fields}. */
  private static Comparator<Object> derive(Slot slot, List<@Nullable RawOrder> fields, int depth) {
    Coder coder = slot.coder();
    if (coder instanceof RecordCoder record && depth < ReadScope.MAX_DEPTH) {
      return deriveRecord(record, fields, depth);
    }
    if (coder instanceof PrimitiveCoder primitive) {
      fields.add(RawOrder.valueOf(primitive.kind.name()));
    } else if (coder instanceof WritableCoder.Exact exact
        && Comparable.class.isAssignableFrom(exact.writable.type())) {
      fields.add(ofBuiltInWritable(slot.type().name()));
    } else if (coder instanceof JdkValueCoder value
        && Comparable.class.isAssignableFrom(value.format.type())) {
      fields.addAll(ofJdkValue(value.format.type()));
    } else if (slot.type().kind() == Kind.STRING) {
      fields.add(RawOrder.TEXT);
      return (left, right) -> compareCodePoints((String) left, (String) right);
    } else if (slot.type().kind() == Kind.ARRAY && slot.type().argument(0).kind() == Kind.BYTE) {
      fields.add(RawOrder.BYTES);
      return (left, right) -> Arrays.compareUnsigned((byte[]) left, (byte[]) right);
    } else {
      fields.addAll(ofComparable(slot));
    }
    return DerivedOrder::compareNaturally;
  }

  private static Comparator<Object> deriveRecord(
      RecordCoder record, List<@Nullable RawOrder> fields, int depth) {
    Comparator<Object> order = Comparator.comparingInt(unused -> 0);
    for (int i = 0; i < record.slots.length; i++) {
      Comparator<Object> component = derive(record.slots[i], fields, depth + 1);
      order = order.thenComparing(record.structure.properties().get(i)::get, component);
    }
    return order;
  }

  private static List<RawOrder> ofComparable(Slot slot) {
    return switch (slot.type().kind()) {
      case ENUM -> List.of(RawOrder.VINT);
      case INSTANT, DURATION -> List.of(RawOrder.LONG, RawOrder.INT);
      case UUID -> List.of(RawOrder.LONG, RawOrder.LONG);
      default ->
          throw new UnsupportedOperationException(
              "The type of " + slot.place() + ", " + slot.type() + ", has no order");
    };
  }

  private static List<@Nullable RawOrder> ofJdkValue(Class<?> type) {
    return switch (type.getSimpleName()) {
      case "Year" -> List.of(RawOrder.INT);
      case "YearMonth" -> List.of(RawOrder.INT, RawOrder.BYTE);
      case "MonthDay" -> List.of(RawOrder.BYTE, RawOrder.BYTE);
      case "LocalDate" -> List.of(RawOrder.INT, RawOrder.BYTE, RawOrder.BYTE);
      case "LocalTime", "Date" -> List.of(RawOrder.LONG);
      case "LocalDateTime" -> List.of(RawOrder.INT, RawOrder.BYTE, RawOrder.BYTE, RawOrder.LONG);
      default -> Collections.singletonList(null);
    };
  }

  private static @Nullable RawOrder ofBuiltInWritable(String wireName) {
    return switch (wireName) {
      case "org.apache.hadoop.io.BooleanWritable" -> RawOrder.BOOLEAN;
      case "org.apache.hadoop.io.ByteWritable" -> RawOrder.BYTE;
      case "org.apache.hadoop.io.ShortWritable" -> RawOrder.SHORT;
      case "org.apache.hadoop.io.IntWritable" -> RawOrder.INT;
      case "org.apache.hadoop.io.LongWritable" -> RawOrder.LONG;
      case "org.apache.hadoop.io.FloatWritable" -> RawOrder.FLOAT;
      case "org.apache.hadoop.io.DoubleWritable" -> RawOrder.DOUBLE;
      case "org.apache.hadoop.io.VIntWritable", "org.apache.hadoop.io.VLongWritable" ->
          RawOrder.VINT;
      case "org.apache.hadoop.io.Text" -> RawOrder.TEXT;
      case "org.apache.hadoop.io.BytesWritable" -> RawOrder.BYTES;
      default -> null;
    };
  }

  @SuppressWarnings("unchecked") // Both are of one Comparable class.
  private static int compareNaturally(Object left, Object right) {
    return ((Comparable<Object>) left).compareTo(right);
  }

  /** The order of UTF-8. That of {@link String#compareTo} puts U+10000 before U+FFFF. */
  private static int compareCodePoints(String left, String right) {
    for (int i = 0; i < Math.min(left.length(), right.length()); i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return Integer.compare(left.length(), right.length());
  }
}
