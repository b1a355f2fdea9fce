package dev.writ.internal.protocol;

import static java.util.function.Predicate.not;

import dev.writ.internal.codec.bytes.Lengths;
import dev.writ.internal.codec.bytes.Utf8;
import dev.writ.internal.codec.value.PeerClasses;
import dev.writ.internal.codec.value.ProtocolTypes;
import dev.writ.internal.codec.value.Tuple;
import dev.writ.internal.codec.value.UnsendableException;
import dev.writ.internal.codec.value.ValueInput;
import dev.writ.internal.message.MessageOutput;
import dev.writ.internal.message.Payload;
import dev.writ.internal.protocol.JdkExceptions.Rebuilder;
import dev.writ.io.DataInputBuffer;
import dev.writ.io.DataOutputBuffer;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The fields of an exception. Each travels as its name, a description and a value. One that cannot
 * is left out, since the exception itself must still arrive. Immutable.
 */
final class ExceptionFields {
  private static final int MOST_BYTES = 16 << 10;

  /**
   * One value that can travel.
   *
   * @param member a field, or a getter of one of the {@link JdkExceptions}
   * @param parser null unless the value travels as one of the {@link TextForms}
   */
  private record Sendable(
      String name, Member member, Tuple type, @Nullable Function<String, Object> parser) {}

  private final Map<String, Sendable> byName = new LinkedHashMap<>();

  /** All that make up the exception's state, whether they can travel or not. */
  private final List<Member> members = new ArrayList<>();

  ExceptionFields(Class<?> exception, ProtocolTypes types) {
    collect(exception, JdkExceptions.rebuilderFor(exception));
    Set<String> names = new HashSet<>();
    List<Sendable> sendables = new ArrayList<>();
    for (Member member : members) {
      String name = member.getName();
      while (!names.add(name)) {
        name += "'"; // It hides a field of an ancestor.
      }
      if (!(member instanceof Field field) || field.trySetAccessible()) {
        sendable(name, member, types).ifPresent(sendables::add);
      }
    }
    // Primitives go first and so always fit, since a zero does not show that it is missing.
    sendables.sort(Comparator.comparing(sendable -> !isPrimitive(sendable.member)));
    sendables.forEach(sendable -> byName.put(sendable.name, sendable));
  }

  /** Ancestors come first, so that a field has the same name in a subclass. */
  private void collect(Class<?> owner, @Nullable Rebuilder rebuilder) {
    if (rebuilder != null && owner == rebuilder.constructor().getDeclaringClass()) {
      rebuilder.getters().stream().filter(not(JdkExceptions::isMessage)).forEach(members::add);
    } else if (owner != Throwable.class) {
      collect(owner.getSuperclass(), rebuilder);
      try {
        Arrays.stream(owner.getDeclaredFields())
            .filter(ExceptionFields::isState)
            .forEach(members::add);
      } catch (LinkageError classOfFieldIsMissing) {
        // The exception can still be thrown and caught.
      }
    }
  }

  /** A field that holds another exception is a cause, and causes stay on the server. */
  private static boolean isState(Field field) {
    return (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
        && !field.isSynthetic()
        && !Throwable.class.isAssignableFrom(field.getType());
  }

  private static Type typeOf(Member member) {
    return member instanceof Field field
        ? field.getGenericType()
        : ((Method) member).getGenericReturnType();
  }

  private static boolean isPrimitive(Member member) {
    return typeOf(member) instanceof Class<?> type && type.isPrimitive();
  }

  private static Optional<Sendable> sendable(String name, Member member, ProtocolTypes types) {
    return tupleOf(typeOf(member), types)
        .map(type -> new Sendable(name, member, type, null))
        .or(() -> asText(name, member, types));
  }

  private static Optional<Sendable> asText(String name, Member member, ProtocolTypes types) {
    Function<String, Object> parser = TextForms.parserOf(typeOf(member));
    return parser == null
        ? Optional.empty()
        : tupleOf(String.class, types).map(type -> new Sendable(name, member, type, parser));
  }

  private static Optional<Tuple> tupleOf(Type type, ProtocolTypes types) {
    try {
      return Optional.of(types.tuple(List.of(type)));
    } catch (UnsendableException e) {
      return Optional.empty();
    }
  }

  /** The names of the fields that are not among these values. */
  List<String> missingFrom(Map<Member, @Nullable Object> values) {
    return members.stream().filter(not(values::containsKey)).map(Member::getName).toList();
  }

  /** Null if there is nothing to send. */
  byte @Nullable [] write(Throwable thrown) {
    DataOutputBuffer out = new DataOutputBuffer();
    for (Sendable sendable : byName.values()) {
      try {
        byte[] entry = entryOf(sendable, thrown);
        if (entry.length <= MOST_BYTES - out.getLength()) {
          out.write(entry);
        }
      } catch (IOException | ReflectiveOperationException | RuntimeException unwritable) {
        // It stays on the server.
      }
    }
    return out.getLength() == 0 ? null : out.toByteArray();
  }

  private static byte[] entryOf(Sendable sendable, Throwable thrown)
      throws IOException, ReflectiveOperationException {
    Object held =
        sendable.member instanceof Field field
            ? field.get(thrown)
            : ((Method) sendable.member).invoke(thrown);
    Payload value;
    try (MessageOutput out = MessageOutput.open(MOST_BYTES)) {
      sendable.type.writeOne(sendable.parser == null || held == null ? held : held.toString(), out);
      value = out.finish().moveToHeap();
    }
    if (value.classes().length > 0) {
      throw new IOException("A failure cannot define the subclass of a Writable");
    }
    DataOutputBuffer entry = new DataOutputBuffer();
    Utf8.write(entry, sendable.name);
    for (byte[] part : List.of(sendable.type.description(), value.bytes())) {
      entry.writeInt(part.length);
      entry.write(part);
    }
    return entry.toByteArray();
  }

  /** The values for those of the sent fields that this class has too. The bytes are untrusted. */
  Map<Member, @Nullable Object> read(byte @Nullable [] sent) {
    Map<Member, @Nullable Object> values = new LinkedHashMap<>();
    DataInputBuffer in = sent == null ? new DataInputBuffer() : new DataInputBuffer(sent);
    try {
      while (in.remaining() > 0 && in.getLength() <= MOST_BYTES) {
        Sendable sendable = byName.get(Utf8.read(in));
        byte[] description = Lengths.readBytes(in, in.readInt());
        byte[] value = Lengths.readBytes(in, in.readInt());
        if (sendable != null) {
          readInto(values, sendable, description, value);
        }
      }
    } catch (IOException malformed) {
      // The exception arrives with the fields before the fault.
    }
    return values;
  }

  private static void readInto(
      Map<Member, @Nullable Object> values, Sendable sendable, byte[] description, byte[] value) {
    try {
      ValueInput in = new ValueInput(value, 0, value.length, new PeerClasses());
      Object read = sendable.type.readerFor(description).readOne(in);
      values.put(
          sendable.member,
          sendable.parser != null && read instanceof String text
              ? sendable.parser.apply(text)
              : read);
    } catch (IOException | RuntimeException ofAnotherType) {
      // The exception arrives without this field.
    }
  }
}
