package dev.writ.internal.codec.value;

import dev.writ.internal.codec.classes.ClassPolicy;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The types of one protocol, and the classes that its peers may name. Its lock guards binding. */
public final class ProtocolTypes {
  private final Binder binder;
  private final ClassPolicy policy;

  ProtocolTypes(
      Values values,
      Class<?> protocol,
      Collection<Type> signatureTypes,
      Values.CodecSource declared) {
    binder = Binder.forWire(values, declared);
    for (Type type : signatureTypes) {
      try {
        binder.bindRoot(type, "");
      } catch (UnsendableException e) {
        // It is reported by tuple, whose caller knows the method and the parameter.
      }
    }
    Set<Class<?>> allowed = new HashSet<>(values.allowed);
    allowed.addAll(binder.reached());
    Set<String> packages = new HashSet<>(values.allowedPackages);
    packages.add(protocol.getPackageName());
    policy =
        ClassPolicy.of(protocol.getClassLoader(), allowed, packages)
            .withConfiguration(values.hadoopConfiguration);
  }

  public ClassPolicy policy() {
    return policy;
  }

  /** The arguments of a method, its result or an item of its stream. */
  public synchronized Tuple tuple(List<Type> types) throws UnsendableException {
    Slot[] slots = new Slot[types.size()];
    UnsendableException.Gatherer offenders = new UnsendableException.Gatherer();
    for (int i = 0; i < slots.length; i++) {
      int position = i;
      String place = slots.length == 1 ? "the value" : "value " + (i + 1);
      offenders.attempt(
          () -> slots[position] = binder.bindRoot(types.get(position), place),
          offender -> offender.at(position));
    }
    offenders.throwIfAny();
    return new Tuple(slots, policy);
  }
}
