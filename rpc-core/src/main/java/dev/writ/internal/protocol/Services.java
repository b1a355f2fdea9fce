package dev.writ.internal.protocol;

import static java.util.stream.Collectors.joining;

import dev.writ.internal.call.Printable;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that one server serves. Immutable. */
public final class Services {
  private final Map<ProtocolId, Service> byId = new LinkedHashMap<>();

  public Services(List<Service> services) {
    for (Service service : services) {
      ProtocolId id = service.protocol().id();
      if (byId.put(id, service) != null) {
        throw new IllegalArgumentException(
            id + " is served twice. Give one of them another name or version with @Protocol.");
      }
    }
  }

  public @Nullable Service find(ProtocolId id) {
    return byId.get(id);
  }

  /** Tells a peer that asked for a protocol which is not served what is. */
  public String explainAbsence(ProtocolId wanted) {
    String served = byId.keySet().stream().map(ProtocolId::toString).collect(joining(", "));
    return "the server does not serve "
        + Printable.of(wanted.toString())
        + "; it serves "
        + (served.isEmpty() ? "nothing" : Printable.of(served));
  }

  public Collection<Service> all() {
    return byId.values();
  }
}
