package dev.writ.examples.pairs;

import dev.writ.io.Codec;
import dev.writ.io.DataOutputBuffer;
import dev.writ.io.RawComparator;
import dev.writ.io.WritableComparator;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Sorts as a shuffle does: it writes the keys into one buffer, and compares only their bytes. */
final class ByteSorter implements Sorter {
  private static final Codec<Pair> PAIRS = Codec.of(Pair.class);

  private interface Writer<T> {
    void write(T key, DataOutput out) throws IOException;
  }

  private record Written<T>(T key, int start, int length) {}

  @Override
  public List<TextPair> sortByHand(List<TextPair> pairs) throws IOException {
    return sort(pairs, TextPair::write, WritableComparator.get(TextPair.class));
  }

  @Override
  public List<Pair> sortDerived(List<Pair> pairs) throws IOException {
    return sort(pairs, PAIRS::write, PAIRS.comparator());
  }

  private static <T> List<T> sort(List<T> keys, Writer<T> writer, RawComparator<?> order)
      throws IOException {
    DataOutputBuffer buffer = new DataOutputBuffer();
    List<Written<T>> written = new ArrayList<>();
    for (T key : keys) {
      int start = buffer.getLength();
      writer.write(key, buffer);
      written.add(new Written<>(key, start, buffer.getLength() - start));
    }
    byte[] bytes = buffer.getData();
    written.sort((a, b) -> order.compare(bytes, a.start, a.length, bytes, b.start, b.length));
    return written.stream().map(Written::key).toList();
  }
}
