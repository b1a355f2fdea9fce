package dev.writ.internal.codec.value;

import dev.writ.internal.codec.classes.WireNames;
import dev.writ.io.Codec;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * What one client or server knows about values: its codecs, what it allows, and the indexes that it
 * has given to classes. Those hold on all its connections, so bytes can be resent on any.
 * Thread-safe; its own lock guards the giving of indexes.
 */
public final class Values {
  /** Gives the codec that is declared for a class, if any. */
  public interface CodecSource {
    /** Throws {@link IllegalArgumentException}, with the reason, if that codec is unusable. */
    @Nullable Codec<?> find(Class<?> type);
  }

  final Map<Class<?>, Codec<?>> codecs;
  final Set<Class<?>> allowed;
  final Set<String> allowedPackages;
  final @Nullable Object hadoopConfiguration;

  /** Marks the components that older peers may leave out. */
  final Class<? extends Annotation> added;

  private final List<String> classNames = new CopyOnWriteArrayList<>();

  public Values(
      Map<Class<?>, Codec<?>> codecs,
      Set<Class<?>> allowed,
      Set<String> allowedPackages,
      @Nullable Object hadoopConfiguration,
      Class<? extends Annotation> added) {
    this.added = added;
    this.hadoopConfiguration = hadoopConfiguration;
    this.codecs = Map.copyOf(codecs);
    this.allowed = Set.copyOf(allowed);
    this.allowedPackages = Set.copyOf(allowedPackages);
  }

  /** The types of a protocol, given all those in its signatures. */
  public ProtocolTypes typesOf(Class<?> protocol, Collection<Type> signatureTypes) {
    return typesOf(protocol, signatureTypes, type -> null);
  }

  /** The same, with the codecs that the protocol and its classes declare. */
  public ProtocolTypes typesOf(
      Class<?> protocol, Collection<Type> signatureTypes, CodecSource declared) {
    return new ProtocolTypes(this, protocol, signatureTypes, declared);
  }

  public boolean hasCodec(Class<?> type) {
    return codecs.containsKey(type);
  }

  /** The name to define for an index from {@link ValueOutput#usedClasses}. */
  public String className(int index) {
    return classNames.get(index);
  }

  synchronized int indexOf(Class<?> writable) throws IOException {
    String name = WireNames.of(writable);
    if (!classNames.contains(name)) {
      if (classNames.size() == PeerClasses.MOST_CLASSES) {
        throw new IOException(
            "%s cannot be sent: one client or server sends at most %d subclasses of Writables"
                .formatted(name, PeerClasses.MOST_CLASSES));
      }
      classNames.add(name);
    }
    return classNames.indexOf(name);
  }
}
