package dev.writ.internal.codec.value;

import static java.util.function.UnaryOperator.identity;

import com.google.common.primitives.Primitives;
import dev.writ.internal.codec.classes.MessageCodec;
import dev.writ.internal.codec.classes.WireNames;
import dev.writ.internal.codec.classes.WritableType;
import dev.writ.internal.codec.fields.Property;
import dev.writ.internal.codec.fields.Structure;
import dev.writ.internal.codec.jdk.JdkValue;
import dev.writ.internal.codec.jdk.JdkValues;
import dev.writ.internal.codec.value.UnsendableException.Gatherer;
import dev.writ.internal.codec.value.UnsendableException.Offender;
import dev.writ.internal.codec.value.UnsendableException.Part;
import dev.writ.io.Codec;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Chooses the coder of each declared type, or says why it has none. Owned by one thread. */
final class Binder {
  /** These have no constructor without arguments, so only their subclasses can be read. */
  private static final Set<String> ABSTRACT_IN_EFFECT =
      Set.of("org.apache.hadoop.io.ArrayWritable", "org.apache.hadoop.io.TwoDArrayWritable");

  /** Null for the positional form, which has no nulls, subclasses or registered codecs. */
  private final @Nullable Values wire;

  private final Values.CodecSource declared;
  private final Map<JavaType, Coder> defined = new HashMap<>();
  private final Set<Class<?>> reached = new HashSet<>();

  /** Set once a type has grown without end, since all its other branches would do so too. */
  private boolean isEndless;

  private Binder(@Nullable Values wire, Values.CodecSource declared) {
    this.wire = wire;
    this.declared = declared;
  }

  static Binder forWire(Values values, Values.CodecSource declared) {
    return new Binder(values, declared);
  }

  static Binder positional() {
    return new Binder(null, type -> null);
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
      isEndless = false;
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
      isEndless = true;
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
    JdkValue<?> value = JdkValues.of(raw);
    if (value != null) {
      return new JdkValueCoder(value, /* counted= */ wire != null);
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

  private @Nullable Codec<?> codecOf(Class<?> raw) throws UnsendableException {
    if (wire == null || raw.isPrimitive()) {
      return null;
    }
    try {
      return wire.codecs.containsKey(raw) ? wire.codecs.get(raw) : declared.find(raw);
    } catch (IllegalArgumentException e) {
      throw refusal(raw, ". " + e.getMessage());
    }
  }

  private @Nullable Coder container(JavaType type, String place) throws UnsendableException {
    Class<?> raw = type.raw();
    if (raw.isArray()) {
      Class<?> element = raw.getComponentType();
      // The wire is little-endian, as most processors are, so that an array is a plain copy.
      ByteOrder order = wire == null ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
      return element.isPrimitive()
          ? new PrimitiveArrayCoder(element, order, "the elements of " + place)
          : new ArrayCoder(element, elements(type, 0, "the elements of " + place));
    }
    if (raw == Optional.class) {
      return optional(argumentOf(type, 0), place);
    }
    PrimitiveOptional primitive = PrimitiveOptional.of(raw);
    if (primitive != null) {
      return new ConvertingCoder(place, optional(JavaType.of(primitive.box), place), primitive);
    }
    Container container = Container.of(raw);
    return container == null ? null : collectionOrMap(type, container, place);
  }

  private Coder optional(JavaType held, String place) throws UnsendableException {
    String content = "the content of " + place;
    return new OptionalCoder(new Slot(content, coder(held, content), true, true));
  }

  private Coder collectionOrMap(JavaType type, Container container, String place)
      throws UnsendableException {
    Class<?> raw = type.raw();
    Class<?> key = argumentOf(type, 0).raw();
    Coder plain =
        container.kind() == Kind.MAP
            ? map(type, place)
            : new CollectionCoder(container.kind(), elements(type, 0, "the elements of " + place));
    if (raw == List.class || raw == Set.class || raw == Map.class) {
      return plain;
    }
    if (container.isSorted() && !Comparable.class.isAssignableFrom(key)) {
      throw refusal(
          raw,
          ", since only a comparator can sort %s. Make that Comparable, or declare a List, Set or Map."
              .formatted(key.getTypeName()));
    }
    return new ConvertingCoder(
        place, plain, new ContainerConversion(place, raw, container, key, wire != null));
  }

  private Coder map(JavaType type, String place) throws UnsendableException {
    List<Slot> slots = new ArrayList<>();
    Gatherer offenders = new Gatherer();
    attempt(offenders, () -> slots.add(elements(type, 0, "the keys of " + place)), identity());
    attempt(offenders, () -> slots.add(elements(type, 1, "the values of " + place)), identity());
    offenders.throwIfAny();
    return new MapCoder(slots.get(0), slots.get(1));
  }

  private void attempt(Gatherer offenders, Part part, UnaryOperator<Offender> locate) {
    if (!isEndless) {
      offenders.attempt(part, locate);
    }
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
    Advice advice = Advice.against(raw);
    if (advice != null) {
      throw refusal(raw, ". " + advice.text() + (advice.codecHelps() ? orCodec() : ""));
    }
    return record(type);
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
      record = remember(type, new RecordCoder(Structure.of(type.raw())));
    } catch (IllegalArgumentException e) {
      throw refusal(type.raw(), ". " + e.getMessage() + (type.raw().isRecord() ? "" : orCodec()));
    }
    if (wire == null && namesCodec(type.raw()) && record.structure.hasTransientFields()) {
      throw refusal(
          type.raw(), ", since only its @UseCodec may save its transient fields. Use that codec.");
    }
    List<Slot> slots = new ArrayList<>();
    Gatherer offenders = new Gatherer();
    for (Property property : record.structure.properties()) {
      String place = type.raw().getSimpleName() + "." + property.name();
      attempt(
          offenders,
          () -> slots.add(slot(type.resolve(property.type(), property.owner()), place)),
          offender -> offender.inside(place));
    }
    offenders.throwIfAny();
    record.define(slots, property -> wire != null && property.has(wire.added));
    return record;
  }

  /** The annotation belongs to a layer above this one. */
  private static boolean namesCodec(Class<?> raw) {
    return Arrays.stream(raw.getDeclaredAnnotations())
        .anyMatch(each -> each.annotationType().getName().equals("dev.writ.rpc.UseCodec"));
  }

  /** A concrete sealed class has instances of its own, and a registered codec comes first. */
  private boolean isBoundAsSealed(Class<?> raw) throws UnsendableException {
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
    Gatherer offenders = new Gatherer();
    for (JavaType subtype : subtypes.values()) {
      attempt(
          offenders, () -> coders.add(coder(subtype, subtype.raw().getSimpleName())), identity());
    }
    offenders.throwIfAny();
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

  private String orCodec() {
    return wire == null ? "" : " Or give it a codec, with @UseCodec.";
  }

  private UnsendableException refusal(Class<?> raw, String why) {
    return new UnsendableException(
        raw.getTypeName() + (wire == null ? " cannot be encoded" : " cannot be sent") + why);
  }
}
