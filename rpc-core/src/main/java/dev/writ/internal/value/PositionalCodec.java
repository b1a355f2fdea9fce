package dev.writ.internal.value;

import dev.writ.io.Codec;
import dev.writ.io.RawComparator;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** What {@link Codec#of} derives: values and nothing else, as a person would write them. */
public final class PositionalCodec<T> implements Codec<T> {
  private static final ClassValue<Codec<?>> DERIVED =
      new ClassValue<>() {
        @Override
        protected Codec<?> computeValue(Class<?> type) {
          try {
            return new PositionalCodec<>(Binder.positional().bindRoot(type, type.getSimpleName()));
          } catch (UnsendableException e) {
            throw new IllegalArgumentException(
                "No codec can be derived for " + type.getTypeName() + ": " + e.getMessage(), e);
          }
        }
      };

  private final Slot root;

  private PositionalCodec(Slot root) {
    this.root = root;
  }

  @SuppressWarnings("unchecked") // It was derived from that class.
  public static <T> Codec<T> of(Class<T> type) {
    return (Codec<T>) DERIVED.get(type);
  }

  @Override
  public void write(T value, DataOutput out) throws IOException {
    root.write(value, out, 0);
  }

  @Override
  @SuppressWarnings("unchecked")
  public T read(DataInput in) throws IOException {
    return (T) root.coder().read(in, 0);
  }

  @Override
  public RawComparator<T> comparator() {
    return new DerivedOrder<>(root);
  }
}
