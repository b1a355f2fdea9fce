package dev.writ.internal.codec.value;

import com.google.common.primitives.Primitives;
import dev.writ.internal.codec.classes.MessageCodec;
import dev.writ.internal.codec.classes.WireNames;
import dev.writ.internal.codec.classes.WritableType;
import dev.writ.io.Codec;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Chooses the coder of each declared type, or says why it has none. Owned by one thread. */
final class Binder {
  /** These have no constructor without arguments, so only their subclasses can be read. */
  private static final Set<String> ABSTRACT_IN_EFFECT =
      Set.of("org.apache.hadoop.io.ArrayWritable", "org.apache.hadoop.io.TwoDArrayWritable");

  /** Null for the positional form, which has no nulls, subclasses or registered codecs. */
  private final @Nullable Values wire;

  private final Map<JavaType, Coder> defined = new HashMap<>();
  private final Set<Class<?>> reached = new HashSet<>();

  private Binder(@Nullable Values wire) {
    this.wire = wire;
  }

  static Binder forWire(Values values) {
    return new Binder(values);
  }

  static Binder positional() {
    return new Binder(null);
  }

  /** The Writables and enums met so far. */
  Set<Class<?>> reached() {
    return reached;
  }

  Slot bindRoot(Type type, String place) throws UnsendableException {
    try {
      return slot(JavaType.of(type), place);
    } catch (UnsendableException e) {
      defined.clear(); // Some are half made.
      throw e;
    }
  }

  private Slot slot(JavaType type, String place) throws UnsendableException {
    Coder coder = coder(type, place);
    boolean nullable = wire != null && !coder.type.kind().isPrimitive();
    return new Slot(place, coder, nullable, nullable);
  }

  /** Each element takes at least a presence byte, so that the input bounds a false count. */
  private Slot elements(JavaType container, int argument, String place) throws UnsendableException {
    Slot slot = slot(argumentOf(container, argument), place);
    Kind kind = slot.type().kind();
    return kind == Kind.RECORD || kind == Kind.WRITABLE
        ? new Slot(place, slot.coder(), true, slot.nullable())
        : slot;
  }

  private JavaType argumentOf(JavaType container, int index) throws UnsendableException {
    if (container.arguments().isEmpty()) {
      throw refusal(container.raw(), " without type arguments. Say what it holds.");
    }
    return container.arguments().get(index);
  }

  private Coder coder(JavaType type, String place) throws UnsendableException {
    Class<?> raw = type.raw();
    if (type.size() > WireType.MAX_ARGUMENT_DEPTH) {
      throw refusal(raw, ": its type arguments are too many, or grow without end.");
    }
    Codec<?> registered = codecOf(raw);
    if (registered != null) {
      return new OpaqueCoder(raw, registered, "The codec of " + raw.getTypeName());
    }
    Coder coder = JdkCoders.find(raw);
    if (coder != null) {
      return coder;
    }
    if (Primitives.unwrap(raw).isPrimitive()) {
      return new PrimitiveCoder(Primitives.unwrap(raw), !raw.isPrimitive());
    }
    coder = container(type, place);
    if (coder == null) {
      coder = defined.get(type);
    }
    return coder != null ? coder : userType(type);
  }

  private @Nullable Codec<?> codecOf(Class<?> raw) {
    return wire == null || raw.isPrimitive() ? null : wire.codecs.get(raw);
  }

  private @Nullable Coder container(JavaType type, String place) throws UnsendableException {
    Class<?> raw = type.raw();
    if (raw.isArray()) {
      Class<?> element = raw.getComponentType();
      // The wire is little-endian, as most processors are, so that an array is a plain copy.
      ByteOrder order = wire == null ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
      return element.isPrimitive()
          ? new PrimitiveArrayCoder(element, order)
          : new ArrayCoder(element, elements(type, 0, "the elements of " + place));
    }
    if (raw == List.class || raw == Set.class) {
      Kind kind = raw == List.class ? Kind.LIST : Kind.SET;
      return new CollectionCoder(kind, elements(type, 0, "the elements of " + place));
    }
    if (raw == Map.class) {
      return new MapCoder(
          elements(type, 0, "the keys of " + place), elements(type, 1, "the values of " + place));
    }
    if (raw == Optional.class) {
      String content = "the content of " + place;
      return new OptionalCoder(new Slot(content, coder(argumentOf(type, 0), content), true, true));
    }
    return null;
  }

  private Coder userType(JavaType type) throws UnsendableException {
    Class<?> raw = type.raw();
    if (raw.isEnum()) {
      reached.add(raw);
      return remember(type, EnumCoder.of(raw));
    }
    if (raw.isRecord()) {
      return record(type);
    }
    if (isBoundAsSealed(raw)) {
      return sealed(type);
    }
    if (WritableType.isWritable(raw)) {
      reachArguments(type);
      return remember(type, writable(raw));
    }
    MessageCodec message = wire == null ? null : MessageCodec.of(raw);
    if (message != null) {
      return remember(type, new OpaqueCoder(raw, message, "The parser of " + raw.getTypeName()));
    }
    throw refusal(raw, ". " + remedyFor(raw));
  }

  /** A Writable such as {@code EnumSetWritable<Color>} names its type arguments in its bytes. */
  private void reachArguments(JavaType type) {
    for (JavaType argument : type.arguments()) {
      if (argument.raw().isEnum() || WritableType.isWritable(argument.raw())) {
        reached.add(argument.raw());
      }
      reachArguments(argument);
    }
  }

  private <C extends Coder> C remember(JavaType type, C coder) {
    defined.put(type, coder);
    return coder;
  }

  private Coder record(JavaType type) throws UnsendableException {
    RecordCoder record;
    try {
      record = remember(type, new RecordCoder(type.raw()));
    } catch (IllegalArgumentException e) {
      throw refusal(type.raw(), ". " + e.getMessage());
    }
    List<Slot> slots = new ArrayList<>();
    for (RecordComponent component : type.raw().getRecordComponents()) {
      String place = type.raw().getSimpleName() + "." + component.getName();
      try {
        slots.add(slot(type.resolve(component.getGenericType()), place));
      } catch (UnsendableException e) {
        throw new UnsendableException("in " + place + ", " + e.getMessage());
      }
    }
    record.define(slots, component -> wire != null && component.isAnnotationPresent(wire.added));
    return record;
  }

  /** A concrete sealed class has instances of its own, and a registered codec comes first. */
  private boolean isBoundAsSealed(Class<?> raw) {
    return raw.isSealed()
        && !raw.isEnum()
        && Modifier.isAbstract(raw.getModifiers())
        && codecOf(raw) == null;
  }

  private Coder sealed(JavaType type) throws UnsendableException {
    Map<String, JavaType> subtypes = new TreeMap<>(); // Reflection promises no order.
    collectSubtypes(type, subtypes);
    List<Class<?>> classes =
        subtypes.values().stream().<Class<?>>map(subtype -> subtype.raw()).toList();
    SealedCoder sealed = remember(type, new SealedCoder(type.raw(), classes));
    List<Coder> coders = new ArrayList<>();
    for (JavaType subtype : subtypes.values()) {
      coders.add(coder(subtype, subtype.raw().getSimpleName()));
    }
    sealed.define(coders);
    return sealed;
  }

  /** Sealed types under a sealed type are flattened, so that regrouping them breaks no peer. */
  private void collectSubtypes(JavaType parent, Map<String, JavaType> subtypes)
      throws UnsendableException {
    for (Class<?> permitted : parent.raw().getPermittedSubclasses()) {
      JavaType subtype = parent.subtype(permitted);
      if (isBoundAsSealed(permitted)) {
        collectSubtypes(subtype, subtypes);
        continue;
      }
      JavaType namesake = subtypes.putIfAbsent(permitted.getSimpleName(), subtype);
      if (namesake != null && namesake.raw() != permitted) {
        throw refusal(
            permitted,
            " beside %s: subtypes of a sealed type are known by their simple names. Rename one."
                .formatted(namesake.raw().getName()));
      }
    }
  }

  private Coder writable(Class<?> raw) throws UnsendableException {
    boolean onlySubclasses =
        Modifier.isAbstract(raw.getModifiers()) || ABSTRACT_IN_EFFECT.contains(WireNames.of(raw));
    String fault =
        wire != null && onlySubclasses ? null : WritableType.of(raw).whyNotInstantiable();
    if (fault != null) {
      throw new UnsendableException(fault);
    }
    reached.add(raw);
    return wire == null ? new WritableCoder.Exact(raw) : new WritableCoder(raw, wire);
  }

  private String remedyFor(Class<?> raw) {
    if (Collection.class.isAssignableFrom(raw) || Map.class.isAssignableFrom(raw)) {
      return "Declare it as a List, a Set or a Map.";
    }
    return wire == null
        ? "Use a Writable, a record, an enum or a built-in type."
        : "Use a Writable, a record, an enum or a built-in type, or register a Codec for it.";
  }

  private UnsendableException refusal(Class<?> raw, String why) {
    return new UnsendableException(
        raw.getTypeName() + (wire == null ? " cannot be encoded" : " cannot be sent") + why);
  }
}
