package dev.writ.testkit;

import com.google.errorprone.annotations.FormatMethod;
import dev.writ.internal.codec.value.Kind;
import dev.writ.internal.codec.value.NumberType;
import dev.writ.internal.codec.value.WireType;
import dev.writ.internal.codec.value.WireType.Member;
import dev.writ.internal.protocol.RemoteMethod.Resend;
import dev.writ.internal.schema.Operation;
import dev.writ.internal.schema.Operation.Value;
import dev.writ.internal.schema.Schema;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds the changes to a protocol that break an old client of a new server, or a new client of an
 * old server. An addition such as a new method is no break, because a client need not use it.
 */
final class Breaks {
  private record Compared(WireType before, WireType after, boolean inResult) {}

  private final Set<String> found = new LinkedHashSet<>();
  private final Set<Compared> compared = new HashSet<>();

  private Breaks() {}

  static List<String> between(Schema before, Schema after) {
    Breaks breaks = new Breaks();
    if (!before.id().equals(after.id())) {
      breaks.add("It was %s and is now %s.", before.id(), after.id());
    }
    for (Operation operation : before.operations()) {
      List<Operation> reached = reachedBy(operation, after);
      if (reached.size() == 1) {
        breaks.compare(operation, reached.get(0));
      } else if (reached.isEmpty()) {
        breaks.add("%s is gone, or has other streams or another number of parameters.", operation);
      } else {
        breaks.add("A call of %s could now mean any of %s.", operation, reached);
      }
    }
    return List.copyOf(breaks.found);
  }

  /**
   * The methods that a call could reach. Like a server, this narrows them by name, number of
   * parameters and streams, then by class names, and then by the shape of the types.
   */
  private static List<Operation> reachedBy(Operation call, Schema server) {
    List<Operation> candidates =
        alike(
            call,
            server.operations(),
            o -> List.of(o.name(), o.parameters().size(), o.streamParameter(), o.returnsStream()));
    for (Function<Operation, Object> trait :
        List.<Function<Operation, Object>>of(Operation::toString, Breaks::shape)) {
      List<Operation> narrowed = alike(call, candidates, trait);
      candidates = narrowed.isEmpty() ? candidates : narrowed;
    }
    return candidates;
  }

  private static List<Operation> alike(
      Operation call, List<Operation> all, Function<Operation, Object> trait) {
    return all.stream().filter(other -> trait.apply(other).equals(trait.apply(call))).toList();
  }

  private static List<String> shape(Operation operation) {
    return operation.parameters().stream().map(parameter -> parameter.type().erasure()).toList();
  }

  private void compare(Operation before, Operation after) {
    for (int i = 0; i < before.parameters().size(); i++) {
      String place = "Parameter " + (i + 1) + " of " + before;
      compare(place, before.parameters().get(i).type(), after.parameters().get(i).type(), false);
    }
    Value was = before.result();
    Value is = after.result();
    if (was != null && is != null) {
      compare("The result of " + before, was.type(), is.type(), true);
    } else if (was != null || is != null) {
      add("%s %s returns void.", before, was == null ? "no longer" : "now");
    }
    if (after.resend() != before.resend() && after.resend() != Resend.ANYWHERE) {
      add(
          "%s was %s and is now %s, so a call that is sent again could run twice.",
          before, markOf(before), markOf(after));
    }
  }

  private void compare(String place, WireType before, WireType after, boolean inResult) {
    if (!compareParts(before, after, inResult)) {
      add("%s was %s and is now %s.", place, before, after);
    }
  }

  private static String markOf(Operation operation) {
    return switch (operation.resend()) {
      case NEVER -> "unmarked";
      case ANYWHERE -> "@Idempotent";
      case TO_SAME_PROCESS -> "@AtMostOnce";
    };
  }

  /** Returns whether each can stand for the other, even if their members differ. */
  private boolean compareParts(WireType was, WireType is, boolean inResult) {
    if (!inResult && refusesSome(was, is)) {
      return false;
    }
    WireType before = was.unboxed();
    WireType after = is.unboxed();
    NumberType narrow = NumberType.of(before);
    NumberType wide = NumberType.of(after);
    if (narrow != null && wide != null) {
      return narrow.widensTo(wide);
    }
    boolean areSequences = before.kind().isSequence() && after.kind().isSequence();
    if ((before.kind() != after.kind() && !areSequences)
        || (before.kind().isOpaque() && !before.name().equals(after.name()))) {
      return false;
    }
    if (before.kind().isDefined() && compared.add(new Compared(before, after, inResult))) {
      compareMembers(before, after, inResult);
    }
    boolean same = true;
    for (int i = 0; i < before.arguments().size(); i++) {
      same &= compareParts(before.argument(i), after.argument(i), inResult);
    }
    return same;
  }

  /** Whether a null or a repeated element, which old clients rightly send, would fail its call. */
  private static boolean refusesSome(WireType was, WireType is) {
    return (was.kind() == Kind.BOX && is.kind().isPrimitive())
        || (was.kind() != Kind.SET && is.kind() == Kind.SET);
  }

  private void compareMembers(WireType before, WireType after, boolean inResult) {
    boolean isRecord = before.kind() == Kind.RECORD;
    Map<String, Member> added = new LinkedHashMap<>();
    after.members().forEach(member -> added.put(member.name(), member));
    for (Member old : before.members()) {
      String place = before.name() + "." + old.name();
      Member kept = added.remove(old.name());
      if (kept != null) {
        compare(place, old.type(), kept.type(), inResult);
      } else if (!old.mayBeAbsent()) {
        add("%s is gone, but old peers %s it.", place, isRecord ? "need" : "may send");
      }
    }
    for (Member member : added.values()) {
      String place = after.name() + "." + member.name();
      if (isRecord && !member.mayBeAbsent()) {
        add(
            "%s is new, and old peers do not send it. Make it an Optional or mark it @Added.",
            place);
      } else if (!isRecord && inResult) {
        add("%s is new, and old clients cannot read it in a result.", place);
      }
    }
  }

  @FormatMethod
  private void add(String format, Object... values) {
    found.add(format.formatted(values));
  }
}
