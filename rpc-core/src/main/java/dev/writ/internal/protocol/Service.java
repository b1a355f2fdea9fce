package dev.writ.internal.protocol;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A protocol and the object that serves it. Immutable. */
public final class Service {
  private final ProtocolModel protocol;
  private final Map<String, List<ServedMethod>> byName = new HashMap<>();

  public Service(ProtocolModel protocol, Object implementation) {
    this.protocol = protocol;
    for (RemoteMethod method : protocol.methods()) {
      byName
          .computeIfAbsent(method.method().getName(), name -> new ArrayList<>())
          .add(ServedMethod.of(method, implementation));
    }
  }

  public ProtocolModel protocol() {
    return protocol;
  }

  public List<ServedMethod> methods() {
    return byName.values().stream().flatMap(List::stream).toList();
  }

  /** The overloads of a name, if any. */
  public List<ServedMethod> methodsNamed(String name) {
    return byName.getOrDefault(name, List.of());
  }
}
