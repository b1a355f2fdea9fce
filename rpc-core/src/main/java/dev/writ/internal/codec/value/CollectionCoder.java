package dev.writ.internal.codec.value;

import static dev.writ.internal.codec.classes.ReadScope.charge;
import static dev.writ.internal.codec.classes.ReadScope.inside;

import dev.writ.internal.codec.classes.KeyGuard;
import dev.writ.internal.codec.memory.Footprints;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A list or a set: a count, then the elements in the order of iteration, which a reader keeps. */
final class CollectionCoder extends Coder {
  private final Slot element;

  CollectionCoder(Kind kind, Slot element) {
    super(WireType.of(kind, element.type()));
    this.element = element;
  }

  @Override
  void write(Object value, DataOutput out, int depth) throws IOException {
    int inner = inside(depth);
    Collection<?> items = (Collection<?>) value;
    int promised = items.size();
    int position = Counts.write(out, promised);
    int given = 0;
    for (Object item : items) {
      element.write(item, out, inner);
      given++;
    }
    Counts.correct(out, position, promised, given);
  }

  @Override
  Object read(DataInput in, int depth) throws IOException {
    int inner = inside(depth);
    int count = Counts.read(in);
    return type.kind() == Kind.LIST ? readList(in, count, inner) : readSet(in, count, inner);
  }

  private List<?> readList(DataInput in, int count, int depth) throws IOException {
    charge(in, Footprints.list(count));
    List<@Nullable Object> list = new ArrayList<>(Counts.initialCapacity(count));
    for (int i = 0; i < count; i++) {
      list.add(element.read(in, depth));
    }
    return list;
  }

  private Set<?> readSet(DataInput in, int count, int depth) throws IOException {
    charge(in, Footprints.object(1, 0) + Footprints.hashTable(count));
    Set<@Nullable Object> set = new LinkedHashSet<>(Counts.initialHashCapacity(count));
    KeyGuard guard = element.guardKeys(count);
    for (int i = 0; i < count; i++) {
      set.add(element.readKey(guard, in, depth));
    }
    guard.finish();
    element.checkDistinct(count, set.size());
    return set;
  }

  @Override
  Coder evolve(WireType peer, Evolution evolution) throws IOException {
    return new CollectionCoder(type.kind(), evolution.adaptElements(element, peer));
  }

  @Override
  Object absent() {
    return type.kind() == Kind.LIST ? new ArrayList<>() : new LinkedHashSet<>();
  }
}
