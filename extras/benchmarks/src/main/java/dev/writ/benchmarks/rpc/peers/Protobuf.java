package dev.writ.benchmarks.rpc.peers;

import static com.google.protobuf.WireFormat.WIRETYPE_END_GROUP;
import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;
import static com.google.protobuf.WireFormat.WIRETYPE_START_GROUP;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import dev.writ.benchmarks.rpc.load.Line;
import dev.writ.benchmarks.rpc.load.Order;
import dev.writ.benchmarks.rpc.load.Order.Priority;
import dev.writ.benchmarks.rpc.load.Purchase;
import dev.writ.benchmarks.rpc.load.Shape;
import dev.writ.benchmarks.rpc.load.Small;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The shapes as protobuf messages, on the streams that generated code uses. It relies on the order
 * of fields, builds no message objects and nests by groups, which need no pass to find their size.
 */
@SuppressWarnings("EnumOrdinal") // Both sides are always the same build.
final class Protobuf {
  private Protobuf() {}

  static void write(Shape shape, Object value, CodedOutputStream out) throws IOException {
    switch (shape) {
      case SMALL -> writeSmall((Small) value, out);
      case ORDER -> writeOrder((Order) value, out);
      case ORDERS -> writeOrders((List<?>) value, out);
      case PURCHASE -> writePurchase((Purchase) value, out);
      case BYTES -> out.writeByteArray(1, (byte[]) value);
      case STRINGS -> writeStrings((List<?>) value, out);
      case MAPS -> writeMaps((Map<?, ?>) value, out);
      case LONGS -> writeLongs((long[]) value, out);
    }
  }

  static Object read(Shape shape, CodedInputStream in) throws IOException {
    return switch (shape) {
      case SMALL -> new Small(field(in).readStringRequireUtf8(), field(in).readFixed64());
      case ORDER -> readOrder(in);
      case ORDERS -> readList(in, group -> endGroup(readOrder(group), group));
      case PURCHASE -> readPurchase(in);
      case BYTES -> field(in).readByteArray();
      case STRINGS -> readList(in, CodedInputStream::readStringRequireUtf8);
      case MAPS -> readMap(in, group -> readMap(group, CodedInputStream::readFixed64));
      case LONGS -> readLongs(in);
    };
  }

  private static void writeSmall(Small small, CodedOutputStream out) throws IOException {
    out.writeString(1, small.text());
    out.writeFixed64(2, small.number());
  }

  private static void writeOrder(Order order, CodedOutputStream out) throws IOException {
    out.writeInt64(1, order.id());
    out.writeString(2, order.customer());
    out.writeString(3, order.item());
    out.writeInt32(4, order.quantity());
    out.writeDouble(5, order.price());
    out.writeFloat(6, order.weight());
    out.writeBool(7, order.paid());
    out.writeInt64(8, order.placedMillis());
    out.writeEnum(9, order.priority().ordinal());
    out.writeInt32(10, order.warehouse());
  }

  private static Order readOrder(CodedInputStream in) throws IOException {
    return new Order(
        field(in).readInt64(),
        field(in).readStringRequireUtf8(),
        field(in).readStringRequireUtf8(),
        field(in).readInt32(),
        field(in).readDouble(),
        field(in).readFloat(),
        field(in).readBool(),
        field(in).readInt64(),
        Priority.ALL.get(field(in).readEnum()),
        field(in).readInt32());
  }

  private static void writeOrders(List<?> orders, CodedOutputStream out) throws IOException {
    for (Object order : orders) {
      out.writeTag(1, WIRETYPE_START_GROUP);
      writeOrder((Order) order, out);
      out.writeTag(1, WIRETYPE_END_GROUP);
    }
  }

  private static void writePurchase(Purchase purchase, CodedOutputStream out) throws IOException {
    out.writeInt64(1, purchase.id());
    out.writeString(2, purchase.customer());
    out.writeInt64(3, purchase.placed().toEpochDay());
    out.writeInt64(4, purchase.due().toEpochDay());
    writeDecimal(5, purchase.total(), out);
    for (Line line : purchase.lines()) {
      out.writeTag(7, WIRETYPE_START_GROUP);
      out.writeString(1, line.getProduct());
      out.writeInt32(2, line.getQuantity());
      writeDecimal(3, line.getPrice(), out);
      out.writeInt64(5, line.getDelivery().toEpochDay());
      out.writeTag(7, WIRETYPE_END_GROUP);
    }
  }

  private static void writeDecimal(int field, BigDecimal number, CodedOutputStream out)
      throws IOException {
    out.writeInt64(field, number.unscaledValue().longValueExact());
    out.writeInt32(field + 1, number.scale());
  }

  private static Purchase readPurchase(CodedInputStream in) throws IOException {
    return new Purchase(
        field(in).readInt64(),
        field(in).readStringRequireUtf8(),
        readDate(in),
        readDate(in),
        readDecimal(in),
        readList(in, Protobuf::readLine));
  }

  private static Line readLine(CodedInputStream in) throws IOException {
    return endGroup(
        Line.of(
            field(in).readStringRequireUtf8(),
            field(in).readInt32(),
            readDecimal(in),
            readDate(in)),
        in);
  }

  private static BigDecimal readDecimal(CodedInputStream in) throws IOException {
    return BigDecimal.valueOf(field(in).readInt64(), field(in).readInt32());
  }

  private static LocalDate readDate(CodedInputStream in) throws IOException {
    return LocalDate.ofEpochDay(field(in).readInt64());
  }

  private static void writeStrings(List<?> strings, CodedOutputStream out) throws IOException {
    for (Object string : strings) {
      out.writeString(1, (String) string);
    }
  }

  private static <T> List<T> readList(CodedInputStream in, Reader<T> element) throws IOException {
    List<T> list = new ArrayList<>();
    while (hasField(in)) {
      list.add(element.read(in));
    }
    return list;
  }

  private static void writeMaps(Map<?, ?> map, CodedOutputStream out) throws IOException {
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      out.writeString(1, (String) entry.getKey());
      if (entry.getValue() instanceof Long number) {
        out.writeFixed64(2, number);
      } else {
        out.writeTag(2, WIRETYPE_START_GROUP);
        writeMaps((Map<?, ?>) entry.getValue(), out);
        out.writeTag(2, WIRETYPE_END_GROUP);
      }
    }
  }

  private static <T> Map<String, T> readMap(CodedInputStream in, Reader<T> value)
      throws IOException {
    Map<String, T> map = new HashMap<>();
    while (hasField(in)) {
      map.put(in.readStringRequireUtf8(), value.read(field(in)));
    }
    return map;
  }

  private static void writeLongs(long[] longs, CodedOutputStream out) throws IOException {
    out.writeTag(1, WIRETYPE_LENGTH_DELIMITED);
    out.writeUInt32NoTag(longs.length * Long.BYTES);
    for (long number : longs) {
      out.writeFixed64NoTag(number);
    }
  }

  private static long[] readLongs(CodedInputStream in) throws IOException {
    long[] longs = new long[field(in).readUInt32() / Long.BYTES];
    for (int i = 0; i < longs.length; i++) {
      longs[i] = in.readFixed64();
    }
    return longs;
  }

  /** Reads a tag, and says whether it starts a field and does not end a message or group. */
  private static boolean hasField(CodedInputStream in) throws IOException {
    int tag = in.readTag();
    return tag != 0 && WireFormat.getTagWireType(tag) != WIRETYPE_END_GROUP;
  }

  private static CodedInputStream field(CodedInputStream in) throws IOException {
    in.readTag();
    return in;
  }

  private static <T> T endGroup(T group, CodedInputStream in) throws IOException {
    in.readTag();
    return group;
  }

  private interface Reader<T> {
    T read(CodedInputStream in) throws IOException;
  }
}
