package dev.writ.internal.security;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.writ.internal.base.Printable;
import dev.writ.internal.message.Failure;
import dev.writ.internal.protocol.ProtocolId;
import dev.writ.rpc.Status;
import dev.writ.security.Caller;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Who is on one connection, and what the rules let them call. Immutable. */
public final class Grants {
  private final Caller caller;
  private final boolean everything;
  private final Set<ProtocolId> protocols = new HashSet<>();
  private final SetMultimap<ProtocolId, String> methods = HashMultimap.create();

  /** Asks the rules, which may block. */
  Grants(Caller caller, List<Rule> rules) {
    this.caller = caller;
    boolean all = rules.isEmpty();
    for (Rule rule : rules) {
      if (all || !rule.callers().test(caller)) {
        continue;
      }
      if (rule.protocol() == null) {
        all = true;
      } else if (rule.methods().isEmpty()) {
        protocols.add(ProtocolId.of(rule.protocol()));
      } else {
        methods.putAll(ProtocolId.of(rule.protocol()), rule.methods());
      }
    }
    everything = all;
  }

  public Caller caller() {
    return caller;
  }

  /** Whether these permit all that the others do, by rules at least as wide. */
  boolean covers(Grants others) {
    return everything
        || (!others.everything
            && protocols.containsAll(others.protocols)
            && others.methods.entries().stream()
                .allMatch(its -> permits(its.getKey(), its.getValue())));
  }

  private boolean permits(ProtocolId protocol, String method) {
    return everything || protocols.contains(protocol) || methods.containsEntry(protocol, method);
  }

  /** Why a call is forbidden, if it is. The answer does not show whether the method exists. */
  public @Nullable Failure denial(ProtocolId protocol, String method) {
    if (permits(protocol, method)) {
      return null;
    }
    return Failure.refused(
        Status.PERMISSION_DENIED,
        Printable.of("no rule permits " + caller + " to call " + method + " of " + protocol));
  }
}
