package dev.writ.fuzz;

import dev.writ.fuzz.Probe.Colour;
import dev.writ.io.ArrayPrimitiveWritable;
import dev.writ.io.ArrayWritable;
import dev.writ.io.BytesWritable;
import dev.writ.io.DataInputBuffer;
import dev.writ.io.EnumSetWritable;
import dev.writ.io.GenericWritable;
import dev.writ.io.IntWritable;
import dev.writ.io.MapWritable;
import dev.writ.io.NullWritable;
import dev.writ.io.ObjectWritable;
import dev.writ.io.SortedMapWritable;
import dev.writ.io.Text;
import dev.writ.io.TwoDArrayWritable;
import dev.writ.io.Writable;
import dev.writ.io.WritableUtils;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Supplier;

/**
 * ObjectWritable and the containers. An input's first byte picks the class, and whether it reads
 * from a buffer that knows its size or from a stream that does not.
 */
final class WritablesTarget implements Target {
  private record Kind(Supplier<Writable> blank, Writable sample) {}

  private static final List<Kind> KINDS =
      List.of(
          object(new String[][] {{"a", null}}),
          object(new int[] {1, 2}),
          object(Colour.RED),
          object(Probe.sampleMap()),
          object(new Writable[] {new BytesWritable(new byte[2]), new ObjectWritable("inner")}),
          new Kind(MapWritable::new, Probe.sampleMap()),
          new Kind(SortedMapWritable<Text>::new, sortedMap()),
          new Kind(ArrayPrimitiveWritable::new, new ArrayPrimitiveWritable(new double[] {1})),
          new Kind(EnumSetWritable<Colour>::new, new EnumSetWritable<>(EnumSet.of(Colour.RED))),
          array(new Text("a")),
          array(NullWritable.get()),
          new Kind(
              () -> new TwoDArrayWritable(IntWritable.class),
              new TwoDArrayWritable(IntWritable.class, new Writable[][] {{new IntWritable()}, {}})),
          new Kind(Either::new, new Either(new Text("a"))),
          new Kind(Packed::new, new Packed()));

  private static Kind object(Object value) {
    return new Kind(ObjectWritable::new, new ObjectWritable(value));
  }

  private static Kind array(Writable element) {
    Class<? extends Writable> type = element.getClass();
    return new Kind(
        () -> new ArrayWritable(type), new ArrayWritable(type, new Writable[] {element}));
  }

  private static Writable sortedMap() {
    SortedMapWritable<Text> map = new SortedMapWritable<>();
    map.put(new Text("a"), new Either(new Text()));
    map.put(new Text("b"), new IntWritable());
    return map;
  }

  static final class Either extends GenericWritable {
    Either() {}

    Either(Writable value) {
      set(value);
    }

    @Override
    @SuppressWarnings("unchecked")
    protected Class<? extends Writable>[] getTypes() {
      return (Class<? extends Writable>[]) new Class<?>[] {Text.class, Either.class};
    }
  }

  /** Reaches the readers of compressed data. */
  static final class Packed implements Writable {
    @Override
    public void write(DataOutput out) throws IOException {
      WritableUtils.writeStringArray(out, new String[] {"a"});
      WritableUtils.writeCompressedStringArray(out, new String[] {"b"});
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      WritableUtils.readStringArray(in);
      WritableUtils.readCompressedStringArray(in);
    }
  }

  @Override
  public boolean run(byte[] input) {
    if (input.length == 0) {
      return false;
    }
    DataInputBuffer buffer = new DataInputBuffer();
    buffer.reset(input, 1, input.length - 1);
    DataInput stream = new DataInputStream(new ByteArrayInputStream(input, 1, input.length - 1));
    try {
      Writable value = KINDS.get((input[0] & 0x7f) % KINDS.size()).blank().get();
      value.readFields(input[0] < 0 ? stream : buffer);
      return true;
    } catch (IOException refused) {
      return false;
    }
  }

  @Override
  public List<byte[]> seeds() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (int kind = 0; kind < KINDS.size(); kind++) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      bytes.write(kind);
      KINDS.get(kind).sample().write(new DataOutputStream(bytes));
      seeds.add(bytes.toByteArray());
    }
    return seeds;
  }
}
