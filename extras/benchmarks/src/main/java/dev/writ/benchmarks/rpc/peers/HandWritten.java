package dev.writ.benchmarks.rpc.peers;

import dev.writ.benchmarks.rpc.load.Line;
import dev.writ.benchmarks.rpc.load.Order;
import dev.writ.benchmarks.rpc.load.Order.Priority;
import dev.writ.benchmarks.rpc.load.Purchase;
import dev.writ.benchmarks.rpc.load.Shape;
import dev.writ.benchmarks.rpc.load.Small;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A value of any shape with hand-written {@code write} and {@code readFields}. Subclasses only name
 * a Writable interface, so that Hadoop and Writ run the very same code.
 */
@SuppressWarnings("EnumOrdinal") // Both sides are always the same build.
public abstract class HandWritten {
  private static final Shape[] SHAPES = Shape.values();

  private Shape shape;
  private Object value;

  HandWritten(Shape shape, Object value) {
    this.shape = shape;
    this.value = value;
  }

  /** Empty, to be read into. */
  HandWritten() {
    this(Shape.STRINGS, List.of());
  }

  final Object value() {
    return value;
  }

  public final void write(DataOutput out) throws IOException {
    out.writeByte(shape.ordinal());
    switch (shape) {
      case SMALL -> writeSmall((Small) value, out);
      case ORDER -> writeOrder((Order) value, out);
      case ORDERS -> writeOrders((List<?>) value, out);
      case PURCHASE -> writePurchase((Purchase) value, out);
      case BYTES -> writeBytes((byte[]) value, out);
      case STRINGS -> writeStrings((List<?>) value, out);
      case MAPS -> writeMaps((Map<?, ?>) value, out);
      case LONGS -> writeLongs((long[]) value, out);
    }
  }

  public final void readFields(DataInput in) throws IOException {
    shape = SHAPES[in.readByte()];
    value =
        switch (shape) {
          case SMALL -> new Small(in.readUTF(), in.readLong());
          case ORDER -> readOrder(in);
          case ORDERS -> readList(in, HandWritten::readOrder);
          case PURCHASE -> readPurchase(in);
          case BYTES -> readBytes(in);
          case STRINGS -> readList(in, DataInput::readUTF);
          case MAPS -> readMap(in, inner -> readMap(inner, DataInput::readLong));
          case LONGS -> readLongs(in);
        };
  }

  private static void writeSmall(Small small, DataOutput out) throws IOException {
    out.writeUTF(small.text());
    out.writeLong(small.number());
  }

  private static void writeOrder(Order order, DataOutput out) throws IOException {
    out.writeLong(order.id());
    out.writeUTF(order.customer());
    out.writeUTF(order.item());
    out.writeInt(order.quantity());
    out.writeDouble(order.price());
    out.writeFloat(order.weight());
    out.writeBoolean(order.paid());
    out.writeLong(order.placedMillis());
    out.writeByte(order.priority().ordinal());
    out.writeInt(order.warehouse());
  }

  private static Order readOrder(DataInput in) throws IOException {
    return new Order(
        in.readLong(),
        in.readUTF(),
        in.readUTF(),
        in.readInt(),
        in.readDouble(),
        in.readFloat(),
        in.readBoolean(),
        in.readLong(),
        Priority.ALL.get(in.readByte()),
        in.readInt());
  }

  private static void writePurchase(Purchase purchase, DataOutput out) throws IOException {
    out.writeLong(purchase.id());
    out.writeUTF(purchase.customer());
    out.writeInt((int) purchase.placed().toEpochDay());
    out.writeInt((int) purchase.due().toEpochDay());
    writeDecimal(purchase.total(), out);
    out.writeInt(purchase.lines().size());
    for (Line line : purchase.lines()) {
      out.writeUTF(line.getProduct());
      out.writeInt(line.getQuantity());
      writeDecimal(line.getPrice(), out);
      out.writeInt((int) line.getDelivery().toEpochDay());
    }
  }

  private static void writeDecimal(BigDecimal number, DataOutput out) throws IOException {
    out.writeLong(number.unscaledValue().longValueExact());
    out.writeInt(number.scale());
  }

  private static Purchase readPurchase(DataInput in) throws IOException {
    return new Purchase(
        in.readLong(),
        in.readUTF(),
        readDate(in),
        readDate(in),
        readDecimal(in),
        readList(in, HandWritten::readLine));
  }

  private static Line readLine(DataInput in) throws IOException {
    return Line.of(in.readUTF(), in.readInt(), readDecimal(in), readDate(in));
  }

  private static BigDecimal readDecimal(DataInput in) throws IOException {
    return BigDecimal.valueOf(in.readLong(), in.readInt());
  }

  private static LocalDate readDate(DataInput in) throws IOException {
    return LocalDate.ofEpochDay(in.readInt());
  }

  private static void writeOrders(List<?> orders, DataOutput out) throws IOException {
    out.writeInt(orders.size());
    for (Object order : orders) {
      writeOrder((Order) order, out);
    }
  }

  private static void writeStrings(List<?> strings, DataOutput out) throws IOException {
    out.writeInt(strings.size());
    for (Object string : strings) {
      out.writeUTF((String) string);
    }
  }

  private static <T> List<T> readList(DataInput in, Reader<T> element) throws IOException {
    int size = in.readInt();
    List<T> list = new ArrayList<>(size);
    for (int i = 0; i < size; i++) {
      list.add(element.read(in));
    }
    return list;
  }

  private static void writeMaps(Map<?, ?> map, DataOutput out) throws IOException {
    out.writeInt(map.size());
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      out.writeUTF((String) entry.getKey());
      if (entry.getValue() instanceof Long number) {
        out.writeLong(number);
      } else {
        writeMaps((Map<?, ?>) entry.getValue(), out);
      }
    }
  }

  private static <T> Map<String, T> readMap(DataInput in, Reader<T> value) throws IOException {
    int size = in.readInt();
    Map<String, T> map = new HashMap<>();
    for (int i = 0; i < size; i++) {
      map.put(in.readUTF(), value.read(in));
    }
    return map;
  }

  private static void writeBytes(byte[] bytes, DataOutput out) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static byte[] readBytes(DataInput in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return bytes;
  }

  private static void writeLongs(long[] longs, DataOutput out) throws IOException {
    out.writeInt(longs.length);
    for (long number : longs) {
      out.writeLong(number);
    }
  }

  private static long[] readLongs(DataInput in) throws IOException {
    long[] longs = new long[in.readInt()];
    for (int i = 0; i < longs.length; i++) {
      longs[i] = in.readLong();
    }
    return longs;
  }

  private interface Reader<T> {
    T read(DataInput in) throws IOException;
  }
}
