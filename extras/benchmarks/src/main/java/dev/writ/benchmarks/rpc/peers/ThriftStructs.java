package dev.writ.benchmarks.rpc.peers;

import dev.writ.benchmarks.rpc.load.Line;
import dev.writ.benchmarks.rpc.load.Order;
import dev.writ.benchmarks.rpc.load.Order.Priority;
import dev.writ.benchmarks.rpc.load.Purchase;
import dev.writ.benchmarks.rpc.load.Shape;
import dev.writ.benchmarks.rpc.load.Small;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.thrift.TBaseHelper;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;

/**
 * The shapes in Thrift's binary protocol, with the bytes of generated code. It relies on the order
 * of fields and leaves out the calls that this protocol ignores.
 */
@SuppressWarnings("EnumOrdinal") // Both sides are always the same build.
final class ThriftStructs {
  private ThriftStructs() {}

  /** Writes a struct of arguments or of a result, whose one field is the value. */
  static void write(Shape shape, Object value, TProtocol out) throws TException {
    switch (shape) {
      case SMALL -> writeSmall((Small) value, field(out, 1, TType.STRUCT));
      case ORDER -> writeOrder((Order) value, field(out, 1, TType.STRUCT));
      case ORDERS -> writeOrders((List<?>) value, field(out, 1, TType.LIST));
      case PURCHASE -> writePurchase((Purchase) value, field(out, 1, TType.STRUCT));
      case BYTES -> field(out, 1, TType.STRING).writeBinary(binary(value));
      case STRINGS -> writeStrings((List<?>) value, field(out, 1, TType.LIST));
      case MAPS -> writeMaps((Map<?, ?>) value, TType.MAP, field(out, 1, TType.MAP));
      case LONGS -> writeLongs((long[]) value, field(out, 1, TType.LIST));
    }
    out.writeFieldStop();
  }

  static Object read(Shape shape, TProtocol in) throws TException {
    in.readFieldBegin();
    Object value =
        switch (shape) {
          case SMALL -> endStruct(new Small(field(in).readString(), field(in).readI64()), in);
          case ORDER -> readOrder(in);
          case ORDERS -> readList(in, ThriftStructs::readOrder);
          case PURCHASE -> readPurchase(in);
          case BYTES -> TBaseHelper.byteBufferToByteArray(in.readBinary());
          case STRINGS -> readList(in, TProtocol::readString);
          case MAPS -> readMap(in, inner -> readMap(inner, TProtocol::readI64));
          case LONGS -> readLongs(in);
        };
    return endStruct(value, in);
  }

  /** Reads a struct whose one field is binary, without copying it. */
  static ByteBuffer readView(TProtocol in) throws TException {
    return endStruct(field(in).readBinary(), in);
  }

  private static ByteBuffer binary(Object value) {
    return value instanceof ByteBuffer view ? view : ByteBuffer.wrap((byte[]) value);
  }

  private static void writeSmall(Small small, TProtocol out) throws TException {
    field(out, 1, TType.STRING).writeString(small.text());
    field(out, 2, TType.I64).writeI64(small.number());
    out.writeFieldStop();
  }

  private static void writeOrder(Order order, TProtocol out) throws TException {
    field(out, 1, TType.I64).writeI64(order.id());
    field(out, 2, TType.STRING).writeString(order.customer());
    field(out, 3, TType.STRING).writeString(order.item());
    field(out, 4, TType.I32).writeI32(order.quantity());
    field(out, 5, TType.DOUBLE).writeDouble(order.price());
    field(out, 6, TType.DOUBLE).writeDouble(order.weight());
    field(out, 7, TType.BOOL).writeBool(order.paid());
    field(out, 8, TType.I64).writeI64(order.placedMillis());
    field(out, 9, TType.I32).writeI32(order.priority().ordinal());
    field(out, 10, TType.I32).writeI32(order.warehouse());
    out.writeFieldStop();
  }

  private static Order readOrder(TProtocol in) throws TException {
    Order order =
        new Order(
            field(in).readI64(),
            field(in).readString(),
            field(in).readString(),
            field(in).readI32(),
            field(in).readDouble(),
            (float) field(in).readDouble(),
            field(in).readBool(),
            field(in).readI64(),
            Priority.ALL.get(field(in).readI32()),
            field(in).readI32());
    return endStruct(order, in);
  }

  private static void writeOrders(List<?> orders, TProtocol out) throws TException {
    out.writeListBegin(new TList(TType.STRUCT, orders.size()));
    for (Object order : orders) {
      writeOrder((Order) order, out);
    }
  }

  private static void writePurchase(Purchase purchase, TProtocol out) throws TException {
    field(out, 1, TType.I64).writeI64(purchase.id());
    field(out, 2, TType.STRING).writeString(purchase.customer());
    field(out, 3, TType.I32).writeI32((int) purchase.placed().toEpochDay());
    field(out, 4, TType.I32).writeI32((int) purchase.due().toEpochDay());
    writeDecimal(5, purchase.total(), out);
    field(out, 7, TType.LIST).writeListBegin(new TList(TType.STRUCT, purchase.lines().size()));
    for (Line line : purchase.lines()) {
      field(out, 1, TType.STRING).writeString(line.getProduct());
      field(out, 2, TType.I32).writeI32(line.getQuantity());
      writeDecimal(3, line.getPrice(), out);
      field(out, 5, TType.I32).writeI32((int) line.getDelivery().toEpochDay());
      out.writeFieldStop();
    }
    out.writeFieldStop();
  }

  private static void writeDecimal(int id, BigDecimal number, TProtocol out) throws TException {
    field(out, id, TType.I64).writeI64(number.unscaledValue().longValueExact());
    field(out, id + 1, TType.I32).writeI32(number.scale());
  }

  private static Purchase readPurchase(TProtocol in) throws TException {
    return endStruct(
        new Purchase(
            field(in).readI64(),
            field(in).readString(),
            readDate(in),
            readDate(in),
            readDecimal(in),
            readList(field(in), ThriftStructs::readLine)),
        in);
  }

  private static Line readLine(TProtocol in) throws TException {
    return endStruct(
        Line.of(field(in).readString(), field(in).readI32(), readDecimal(in), readDate(in)), in);
  }

  private static BigDecimal readDecimal(TProtocol in) throws TException {
    return BigDecimal.valueOf(field(in).readI64(), field(in).readI32());
  }

  private static LocalDate readDate(TProtocol in) throws TException {
    return LocalDate.ofEpochDay(field(in).readI32());
  }

  private static void writeStrings(List<?> strings, TProtocol out) throws TException {
    out.writeListBegin(new TList(TType.STRING, strings.size()));
    for (Object string : strings) {
      out.writeString((String) string);
    }
  }

  private static <T> List<T> readList(TProtocol in, Reader<T> element) throws TException {
    int size = in.readListBegin().size;
    List<T> list = new ArrayList<>(size);
    for (int i = 0; i < size; i++) {
      list.add(element.read(in));
    }
    return list;
  }

  private static void writeMaps(Map<?, ?> map, byte valueType, TProtocol out) throws TException {
    out.writeMapBegin(new TMap(TType.STRING, valueType, map.size()));
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      out.writeString((String) entry.getKey());
      if (valueType == TType.I64) {
        out.writeI64((Long) entry.getValue());
      } else {
        writeMaps((Map<?, ?>) entry.getValue(), TType.I64, out);
      }
    }
  }

  private static <T> Map<String, T> readMap(TProtocol in, Reader<T> value) throws TException {
    int size = in.readMapBegin().size;
    Map<String, T> map = new HashMap<>();
    for (int i = 0; i < size; i++) {
      map.put(in.readString(), value.read(in));
    }
    return map;
  }

  private static void writeLongs(long[] longs, TProtocol out) throws TException {
    out.writeListBegin(new TList(TType.I64, longs.length));
    for (long number : longs) {
      out.writeI64(number);
    }
  }

  private static long[] readLongs(TProtocol in) throws TException {
    long[] longs = new long[in.readListBegin().size];
    for (int i = 0; i < longs.length; i++) {
      longs[i] = in.readI64();
    }
    return longs;
  }

  private static TProtocol field(TProtocol out, int id, byte type) throws TException {
    out.writeFieldBegin(new TField("", type, (short) id));
    return out;
  }

  private static TProtocol field(TProtocol in) throws TException {
    in.readFieldBegin();
    return in;
  }

  private static <T> T endStruct(T struct, TProtocol in) throws TException {
    in.readFieldBegin();
    return struct;
  }

  private interface Reader<T> {
    T read(TProtocol in) throws TException;
  }
}
