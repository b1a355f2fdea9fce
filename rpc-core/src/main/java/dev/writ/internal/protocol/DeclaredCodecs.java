package dev.writ.internal.protocol;

import com.google.common.base.Throwables;
import com.google.common.reflect.TypeToken;
import dev.writ.internal.codec.classes.Access;
import dev.writ.internal.codec.fields.Singletons;
import dev.writ.io.Codec;
import dev.writ.rpc.UseCodec;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The codecs that {@link UseCodec} names for one protocol. Thread-safe. */
public final class DeclaredCodecs {
  private final Map<Class<?>, Class<?>> ofProtocol;
  private final Map<Class<?>, Codec<?>> instances = new ConcurrentHashMap<>();

  /** Throws {@link IllegalArgumentException} if the protocol's declarations are ambiguous. */
  public DeclaredCodecs(Class<?> protocol) {
    ofProtocol = declaredBy(protocol);
  }

  /** An interface's own declarations replace those of its parents. */
  private static Map<Class<?>, Class<?>> declaredBy(Class<?> protocol) {
    Map<Class<?>, Class<?>> own = new HashMap<>();
    codecsOn(protocol).forEach(codec -> add(own, typeOf(codec), codec, protocol));
    Map<Class<?>, Class<?>> all = new HashMap<>(own);
    for (Class<?> parent : protocol.getInterfaces()) {
      Map<Class<?>, Class<?>> inherited = declaredBy(parent);
      inherited.keySet().removeAll(own.keySet());
      inherited.forEach((type, codec) -> add(all, type, codec, protocol));
    }
    return all;
  }

  private static void add(
      Map<Class<?>, Class<?>> codecs, Class<?> type, Class<?> codec, Class<?> protocol) {
    Class<?> other = codecs.put(type, codec);
    if (other != null && other != codec) {
      throw new IllegalArgumentException(
          "%s has two codecs for %s: %s and %s. Name just one in its own @UseCodec."
              .formatted(
                  protocol.getSimpleName(), type.getName(), other.getName(), codec.getName()));
    }
  }

  private static List<Class<?>> codecsOn(Class<?> type) {
    UseCodec declared = type.getAnnotation(UseCodec.class);
    return declared == null ? List.of() : List.of(declared.value());
  }

  private static Class<?> typeOf(Class<?> codec) {
    return TypeToken.of(codec).resolveType(Codec.class.getTypeParameters()[0]).getRawType();
  }

  /**
   * The codec that the protocol or the class itself declares, if any.
   *
   * @throws IllegalArgumentException if it is unusable, with the reason
   */
  public @Nullable Codec<?> find(Class<?> type) {
    Class<?> codec = ofProtocol.containsKey(type) ? ofProtocol.get(type) : onClass(type);
    return codec == null ? null : instances.computeIfAbsent(codec, DeclaredCodecs::create);
  }

  private static @Nullable Class<?> onClass(Class<?> type) {
    List<Class<?>> codecs = codecsOn(type);
    if (codecs.size() > 1 || !codecs.stream().allMatch(codec -> typeOf(codec) == type)) {
      throw new IllegalArgumentException(
          "Its @UseCodec must name one Codec<%s>. Codecs of other classes belong on the protocol."
              .formatted(type.getSimpleName()));
    }
    return codecs.isEmpty() ? null : codecs.get(0);
  }

  private static Codec<?> create(Class<?> codec) {
    try {
      Field instance = Singletons.instanceOf(codec);
      return (Codec<?>)
          (instance != null
              ? Access.open(instance).get(null)
              : Access.open(codec.getDeclaredConstructor()).newInstance());
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(
          "Its codec %s needs a constructor without parameters. Add one, or give an instance to the builders."
              .formatted(codec.getName()),
          e);
    } catch (ReflectiveOperationException | LinkageError e) {
      throw new IllegalArgumentException(
          "Its codec " + codec.getName() + " cannot be created: " + Throwables.getRootCause(e), e);
    }
  }
}
