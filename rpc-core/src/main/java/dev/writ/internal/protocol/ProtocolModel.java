package dev.writ.internal.protocol;

import dev.writ.internal.codec.classes.ClassPolicy;
import dev.writ.internal.codec.value.ProtocolTypes;
import dev.writ.internal.codec.value.Values;
import dev.writ.internal.hadoop.HadoopRuntime;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An interface, read once. Whether its types can be sent is for each wire to check. Immutable. */
public final class ProtocolModel {
  private final Class<?> type;
  private final ProtocolId id;
  private final ClassPolicy policy;
  private final @Nullable HadoopRuntime hadoop;
  private final List<RemoteMethod> methods = new ArrayList<>();
  private final Map<Method, RemoteMethod> byDeclaration = new HashMap<>();

  /**
   * Reads an interface.
   *
   * @throws IllegalArgumentException if it cannot be a protocol, with the place and the remedy
   */
  public ProtocolModel(Class<?> type, Values values) {
    if (!type.isInterface()) {
      throw new IllegalArgumentException(
          type.getName() + " is not an interface. Pass the interface that it implements.");
    }
    this.type = type;
    this.hadoop = HadoopRuntime.visibleTo(type);
    this.id = ProtocolId.of(type);
    DeclaredCodecs codecs = new DeclaredCodecs(type);
    boolean streamsBytes =
        !values.hasCodec(InputStream.class) && codecs.find(InputStream.class) == null;
    Collection<List<Signature>> groups = declarationsByMethod(type, streamsBytes);

    List<Signature> signatures = groups.stream().map(Signature::merge).toList();
    List<Type> sent = signatures.stream().flatMap(each -> each.sentTypes().stream()).toList();
    ProtocolTypes types = values.typesOf(type, sent, codecs::find);
    this.policy = types.policy();
    Mistakes mistakes = new Mistakes(type.getSimpleName());
    for (List<Signature> group : groups) {
      Signature signature = Signature.merge(group);
      List<Signature> overloads = signatures.stream().filter(signature::overloads).toList();
      try {
        RemoteMethod method = new RemoteMethod(type, id, signature, overloads, types);
        methods.add(method);
        group.forEach(declaration -> byDeclaration.put(declaration.method(), method));
      } catch (IllegalArgumentException e) {
        mistakes.add(String.valueOf(e.getMessage()));
      }
    }
    if (!mistakes.isEmpty()) {
      methods.forEach(method -> MethodCoders.bind(method, mistakes)); // No wire will get to them.
      throw mistakes.refusal();
    }
  }

  /** Parents may declare one method several times, with wider or generic types. */
  private static Collection<List<Signature>> declarationsByMethod(
      Class<?> type, boolean streamsBytes) {
    Method[] all = type.getMethods();
    Arrays.sort(all, Comparator.comparing(Method::getName));
    Map<List<Object>, List<Signature>> groups = new LinkedHashMap<>();
    for (Method method : all) {
      if (!LocalMethods.isLocal(type, method)) {
        Signature signature = Signature.of(type, method, streamsBytes);
        groups.computeIfAbsent(signature.identity(), key -> new ArrayList<>()).add(signature);
      }
    }
    return groups.values();
  }

  public Class<?> type() {
    return type;
  }

  public ProtocolId id() {
    return id;
  }

  /** Which classes a peer may name in this protocol's values. */
  public ClassPolicy policy() {
    return policy;
  }

  /** The Hadoop whose user and caller context a client of this protocol states, if there is one. */
  public @Nullable HadoopRuntime hadoop() {
    return hadoop;
  }

  public List<RemoteMethod> methods() {
    return methods;
  }

  /** The remote method behind a method of the interface, or null if it is local. */
  public @Nullable RemoteMethod find(Method declaration) {
    return byDeclaration.get(declaration);
  }
}
