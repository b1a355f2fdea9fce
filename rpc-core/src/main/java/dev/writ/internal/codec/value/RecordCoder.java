package dev.writ.internal.codec.value;

import static dev.writ.internal.codec.classes.ReadScope.charge;
import static dev.writ.internal.codec.classes.ReadScope.inside;

import com.google.common.base.Throwables;
import dev.writ.internal.codec.bytes.Input;
import dev.writ.internal.codec.bytes.Output;
import dev.writ.internal.codec.fields.Property;
import dev.writ.internal.codec.fields.Structure;
import dev.writ.internal.codec.fields.UnsentFields;
import dev.writ.internal.codec.value.WireType.Member;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A record, or a class that travels as one: its properties in order, moved by {@link
 * RecordHandles}. Each handle is composed at its first use; threads that race for one only compose
 * it twice.
 */
final class RecordCoder extends Coder {
  /** Filled once, before this is shared; a component may refer back to this coder. */
  final Slot[] slots;

  final Structure structure;
  final long footprint;
  private final UnsentFields transients;

  private @Nullable MethodHandle writer;
  private @Nullable MethodHandle reader;

  // The same for a user's own streams, whose methods the JIT cannot inline.
  private @Nullable MethodHandle streamWriter;
  private @Nullable MethodHandle streamReader;

  RecordCoder(Structure structure) {
    super(WireType.named(Kind.RECORD, structure.type().getSimpleName()));
    this.structure = structure;
    footprint = structure.footprint();
    transients = structure.unsent(new BitSet());
    slots = new Slot[structure.properties().size()];
  }

  void define(List<Slot> bound, Predicate<Property> isAdded) {
    List<Member> members = new ArrayList<>();
    for (int i = 0; i < slots.length; i++) {
      slots[i] = bound.get(i);
      Property property = structure.properties().get(i);
      WireType held = slots[i].type();
      boolean mayBeAbsent = held.kind() == Kind.OPTIONAL || isAdded.test(property);
      members.add(new Member(property.name(), held, mayBeAbsent));
    }
    type.define(members);
  }

  @Override
  void write(Object value, DataOutput out, int depth) throws IOException {
    try {
      if (out instanceof Output output) {
        MethodHandle handle = writer;
        if (handle == null) {
          handle = writer = RecordHandles.writer(this, Output.class);
        }
        handle.invokeExact(value, output, inside(depth));
      } else {
        MethodHandle handle = streamWriter;
        if (handle == null) {
          handle = streamWriter = RecordHandles.writer(this, DataOutput.class);
        }
        handle.invokeExact(value, out, inside(depth));
      }
    } catch (IOException | RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IOException(e);
    }
  }

  @Override
  Object read(DataInput in, int depth) throws IOException {
    charge(in, footprint);
    return chargeUnsent(in, transients, readProperties(in, depth));
  }

  static Object chargeUnsent(DataInput in, UnsentFields unsent, Object made) throws IOException {
    long held = unsent.footprintIn(made);
    if (held > 0) {
      charge(in, held);
    }
    return made;
  }

  private Object readProperties(DataInput in, int depth) throws IOException {
    try {
      if (in instanceof Input input) {
        MethodHandle handle = reader;
        if (handle == null) {
          handle = reader = RecordHandles.reader(this, Input.class);
        }
        return (Object) handle.invokeExact(input, inside(depth));
      }
      MethodHandle handle = streamReader;
      if (handle == null) {
        handle = streamReader = RecordHandles.reader(this, DataInput.class);
      }
      return (Object) handle.invokeExact(in, inside(depth));
    } catch (IOException e) {
      throw e;
    } catch (Throwable e) {
      throw refused(e);
    }
  }

  /** Reads a record that has too many components for a handle's arguments. */
  Object readWide(DataInput in, int depth) throws IOException {
    @Nullable Object[] values = new Object[slots.length];
    for (int i = 0; i < slots.length; i++) {
      values[i] = slots[i].read(in, depth);
    }
    return construct(values, new BitSet());
  }

  Object construct(@Nullable Object[] values, BitSet absent) throws IOException {
    try {
      return structure.create(values, absent);
    } catch (Throwable e) {
      throw refused(e);
    }
  }

  private IOException refused(Throwable cause) {
    Throwables.throwIfInstanceOf(cause, VirtualMachineError.class);
    return new IOException(structure.type().getName() + " cannot be created: " + cause, cause);
  }

  @Override
  Coder evolve(WireType peer, Evolution evolution) throws IOException {
    return new EvolvedRecord(this, peer, evolution.match(peer, type));
  }
}
