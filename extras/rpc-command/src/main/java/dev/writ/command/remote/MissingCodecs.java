package dev.writ.command.remote;

import dev.writ.internal.codec.value.Container;
import dev.writ.internal.codec.value.UnsendableException;
import dev.writ.internal.codec.value.Values;
import dev.writ.internal.protocol.DeclaredCodecs;
import dev.writ.io.Codec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the classes of a user's interface that lack a codec. A client takes only a protocol whose
 * types can all be sent, so those of the methods that are not called get {@link #PLACEHOLDER}.
 */
record MissingCodecs(Class<?> protocol, Values values) {
  static final Codec<Object> PLACEHOLDER =
      new Codec<>() {
        @Override
        public void write(Object value, DataOutput out) throws IOException {
          throw new IOException("its class needs --codec");
        }

        @Override
        public Object read(DataInput in) throws IOException {
          throw new IOException("its class needs --codec");
        }
      };

  /** The classes that {@code all} reach and {@code needed} do not, if they cannot be sent. */
  Set<Class<?>> find(List<Type> all, List<Type> needed) {
    Set<Class<?>> missing = reachedBy(all.stream().filter(type -> !isSendable(type)).toList());
    missing.removeAll(reachedBy(needed));
    missing.removeIf(
        type ->
            type.isArray()
                || type == Optional.class
                || Container.of(type) != null
                || isSendable(type));
    return missing;
  }

  /** A class's codec is asked for whenever the class is met. */
  private Set<Class<?>> reachedBy(List<Type> types) {
    Set<Class<?>> reached = new HashSet<>();
    DeclaredCodecs declared = new DeclaredCodecs(protocol);
    values.typesOf(
        protocol,
        types,
        type -> {
          reached.add(type);
          return declared.find(type);
        });
    return reached;
  }

  private boolean isSendable(Type type) {
    try {
      values.typesOf(protocol, List.of(), new DeclaredCodecs(protocol)::find).tuple(List.of(type));
      return true;
    } catch (UnsendableException e) {
      return false;
    }
  }
}
