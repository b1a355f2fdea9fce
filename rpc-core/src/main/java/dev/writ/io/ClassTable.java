package dev.writ.io;

import dev.writ.internal.codec.bytes.Lengths;
import dev.writ.internal.codec.classes.PerClass;
import dev.writ.internal.codec.classes.ReadScope;
import dev.writ.internal.codec.classes.WireNames;
import dev.writ.internal.codec.memory.Footprints;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The one-byte ids by which a map names the classes of its keys and values. Some built-in classes
 * have fixed ids; others are numbered from 1 and listed before the entries. Owned by its map.
 */
final class ClassTable {
  static final int MAX_LISTED = Byte.MAX_VALUE;

  private static final int FIRST_FIXED_ID = -127;

  private static final List<Class<?>> FIXED =
      List.of(
          ArrayWritable.class,
          BooleanWritable.class,
          BytesWritable.class,
          FloatWritable.class,
          IntWritable.class,
          LongWritable.class,
          MapWritable.class,
          MD5Hash.class,
          NullWritable.class,
          ObjectWritable.class,
          SortedMapWritable.class,
          Text.class,
          TwoDArrayWritable.class,
          VIntWritable.class,
          VLongWritable.class);

  /** A class's fixed id, or 0. */
  private static final PerClass<Integer> FIXED_IDS =
      new PerClass<>(type -> FIXED.contains(type) ? FIRST_FIXED_ID + FIXED.indexOf(type) : 0);

  private final List<Class<?>> listed = new ArrayList<>();

  /** The ids in the data that this table was read from, which need not run from 1. */
  private Map<Byte, Class<?>> readIds = Map.of();

  ClassTable copy() {
    ClassTable copy = new ClassTable();
    copy.listed.addAll(listed);
    return copy;
  }

  /** Gives a class an id if it has none. False if there is none left to give. */
  boolean add(Class<?> type) {
    return idOf(type) != 0 || (listed.size() < MAX_LISTED && listed.add(type));
  }

  /** The id of a class that was added. */
  int idOf(Class<?> type) {
    int fixed = FIXED_IDS.get(type);
    return fixed != 0 ? fixed : listed.indexOf(type) + 1;
  }

  /** The class that an id means in the data that this table was read from. */
  Class<?> classOf(byte id) throws IOException {
    Class<?> type = isFixed(id) ? FIXED.get(id - FIRST_FIXED_ID) : readIds.get(id);
    if (type == null) {
      throw new IOException("A map uses class id " + id + ", which its table does not define");
    }
    return type;
  }

  private static boolean isFixed(byte id) {
    return id >= FIRST_FIXED_ID && id < FIRST_FIXED_ID + FIXED.size();
  }

  void write(DataOutput out) throws IOException {
    out.writeByte(listed.size());
    for (int i = 0; i < listed.size(); i++) {
      out.writeByte(i + 1);
      out.writeUTF(WireNames.of(listed.get(i)));
    }
  }

  static ClassTable read(DataInput in) throws IOException {
    ClassTable table = new ClassTable();
    int count = Lengths.check(in.readByte());
    if (count > 0) {
      ReadScope.charge(in, Footprints.hashTable(count) + Footprints.references(16));
      table.readIds = new HashMap<>();
    }
    for (int i = 0; i < count; i++) {
      byte id = in.readByte();
      Class<?> type = ReadScope.current().policy().resolve(in.readUTF(), Writable.class);
      if (isFixed(id) || table.readIds.put(id, type) != null) {
        throw new IOException("A map's table defines class id " + id + ", which is already taken");
      }
      table.add(type);
    }
    return table;
  }
}
