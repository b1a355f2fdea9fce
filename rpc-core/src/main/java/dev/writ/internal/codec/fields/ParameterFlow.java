package dev.writ.internal.codec.fields;

import static java.util.Objects.requireNonNullElse;

import dev.writ.internal.codec.classes.Supertypes;
import dev.writ.internal.codec.fields.ClassFile.Reference;
import dev.writ.internal.codec.fields.Instruction.Effect;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a constructor's code to learn which field each parameter is stored in. Compilers keep no
 * names of parameters by default, and their order proves nothing.
 *
 * <p>It follows a parameter into the other constructors, the setters and the static methods that
 * are called, and through the checks and copies of {@link KnownCalls}. One that is computed with,
 * made into something by any other call, or changed in place has no field. Owned by one thread.
 */
final class ParameterFlow {
  private static final Pattern TYPE = Pattern.compile("\\[*(L[^;]*;|[^\\[])");

  /** Methods may call each other without end. */
  private static final int MOST_CALLS = 256;

  /**
   * Where a value comes from.
   *
   * @param isItself whether it is the parameter or constant itself, and not what a method made of
   *     it
   * @param field the instance's field that it was read from, if no parameter had gone into that
   */
  private record Origin(int parameter, boolean isItself, @Nullable String field) {
    static final Origin THIS = new Origin(-1, false);
    static final Origin CONSTANT = new Origin(-2, true);
    static final Origin NO_PARAMETER = new Origin(-2, false);
    static final Origin UNKNOWN = new Origin(-3, false);

    Origin(int parameter, boolean isItself) {
      this(parameter, isItself, null);
    }

    Origin derived() {
      return equals(THIS) ? NO_PARAMETER : new Origin(parameter, false);
    }

    Origin or(Origin other) {
      if (equals(other)) {
        return this;
      } else if (derived().equals(NO_PARAMETER) || parameter == other.parameter) {
        return other.derived();
      }
      return other.derived().equals(NO_PARAMETER) ? derived() : UNKNOWN;
    }
  }

  private final Class<?> type;
  private final Class<?>[] parameters;
  private final Map<String, Origin> stored = new HashMap<>();
  private final Set<Integer> changed = new HashSet<>();

  /** The descriptors of the class's own constructors that ran. */
  private final Set<String> constructors = new HashSet<>();

  private final ClassFile.Cache files;
  private int calls;
  private boolean writesToArray;

  private ParameterFlow(Class<?> type, Executable start, ClassFile.Cache files) {
    this.files = files;
    this.type = type;
    parameters = start.getParameterTypes();
  }

  /** Follows a constructor or a setter of the type. */
  static ParameterFlow of(Class<?> type, Executable start, ClassFile.Cache files) {
    List<Origin> arguments = new ArrayList<>(List.of(Origin.THIS));
    for (int i = 0; i < start.getParameterCount(); i++) {
      arguments.add(new Origin(i, true));
    }
    ParameterFlow flow = new ParameterFlow(type, start, files);
    String name = start instanceof Method ? start.getName() : "<init>";
    flow.follow(type, name, ClassFile.descriptorOf(start), arguments);
    return flow;
  }

  boolean runs(Constructor<?> constructor) {
    return constructors.contains(ClassFile.descriptorOf(constructor));
  }

  boolean sets(String field) {
    return stored.containsKey(field);
  }

  /** Afterwards nothing is left to compare such a parameter with. */
  boolean changesInPlace(int parameter) {
    return changed.contains(parameter) || (writesToArray && parameters[parameter].isArray());
  }

  /** Whether the field is given a literal, or the value of a static field. */
  boolean isConstant(String field) {
    return Origin.CONSTANT.equals(stored.get(field));
  }

  /** The one of these fields that holds the parameter itself, or else a copy of it. */
  @Nullable String fieldOf(int parameter, List<String> fields) {
    for (Origin origin : List.of(new Origin(parameter, true), new Origin(parameter, false))) {
      for (String field : fields) {
        if (origin.equals(stored.get(field)) && !changesInPlace(parameter)) {
          return field;
        }
      }
    }
    return null;
  }

  /** Follows a method that {@code from} declares or inherits, and tells what it returns. */
  private Origin follow(
      @Nullable Class<?> from, String name, String descriptor, List<Origin> arguments) {
    if (from == null || Supertypes.isOfJdk(from) || calls++ > MOST_CALLS) {
      return Origin.UNKNOWN;
    }
    ClassFile file = files.of(from);
    if (file == null) {
      return Origin.UNKNOWN;
    }
    byte[] code = file.codeOf(name, descriptor);
    if (code == null) {
      return follow(from.getSuperclass(), name, descriptor, arguments);
    }
    if (from == type && name.equals("<init>")) {
      constructors.add(descriptor);
    }
    return new Frame(file, descriptor, arguments).run(ByteBuffer.wrap(code));
  }

  private @Nullable Class<?> ownerOf(Reference method) {
    try {
      return Class.forName(method.owner(), /* initialize= */ false, type.getClassLoader());
    } catch (ClassNotFoundException | LinkageError e) {
      return null;
    }
  }

  private static List<String> parametersOf(String descriptor) {
    String list = descriptor.substring(1, descriptor.indexOf(')'));
    return TYPE.matcher(list).results().map(MatchResult::group).toList();
  }

  /** One pass over a method's code. */
  private final class Frame {
    private final ClassFile file;
    private final Map<Integer, Origin> locals = new HashMap<>();

    /** The stack that a jump brings to each position. */
    private final Map<Integer, List<Origin>> jumps = new HashMap<>();

    /** Only its top: whatever lies below what is known is {@link Origin#UNKNOWN}. */
    private List<Origin> stack = new ArrayList<>();

    private final List<Origin> returned = new ArrayList<>();
    private boolean fallsThrough = true;

    Frame(ClassFile file, String descriptor, List<Origin> arguments) {
      this.file = file;
      List<String> types = parametersOf(descriptor);
      if (arguments.size() > types.size()) {
        locals.put(0, Origin.THIS);
      }
      int local = locals.size();
      for (String parameter : types) {
        locals.put(local, arguments.get(locals.size()));
        local += parameter.equals("J") || parameter.equals("D") ? 2 : 1;
      }
    }

    Origin run(ByteBuffer code) {
      for (int at = 0; at < code.limit(); ) {
        arriveAt(at);
        Instruction instruction = Instruction.at(at, code);
        execute(instruction.effect(), instruction.operand());
        at = instruction.next();
      }
      return returned.stream().reduce(Origin::or).orElse(Origin.UNKNOWN);
    }

    private void arriveAt(int position) {
      List<Origin> jumped = jumps.remove(position);
      if (!fallsThrough) {
        stack = requireNonNullElse(jumped, new ArrayList<>());
      } else if (jumped != null) {
        stack = join(stack, jumped);
      }
      fallsThrough = true;
    }

    private static List<Origin> join(List<Origin> one, List<Origin> other) {
      List<Origin> joined = new ArrayList<>();
      for (int i = 0; one.size() == other.size() && i < one.size(); i++) {
        joined.add(one.get(i).or(other.get(i)));
      }
      return joined;
    }

    private void execute(Effect effect, int operand) {
      switch (effect) {
        case CONSTANT -> stack.add(Origin.CONSTANT);
        case LOAD -> stack.add(locals.getOrDefault(operand, Origin.UNKNOWN));
        case STORE -> locals.merge(operand, pop(), Origin::or);
        case POP -> pop();
        case DUPLICATE -> {
          Origin top = pop();
          stack.addAll(List.of(top, top));
        }
        case CAST -> {}
        case ARRAY_LENGTH -> stack.add(pop().derived());
        case NEW_ARRAY -> {
          pop();
          stack.add(Origin.NO_PARAMETER);
        }
        case PUT_ELEMENT -> writesToArray |= !pop(3).get(0).derived().equals(Origin.NO_PARAMETER);
        case GET_FIELD -> stack.add(read(pop(), file.reference(operand, false).name()));
        case PUT_FIELD -> {
          Origin value = pop();
          if (pop().equals(Origin.THIS)) {
            stored.merge(file.reference(operand, false).name(), value, Origin::or);
          }
        }
        case TEST_ONE, TEST_TWO, JUMP -> {
          pop(effect == Effect.JUMP ? 0 : effect == Effect.TEST_ONE ? 1 : 2);
          jumps.merge(operand, new ArrayList<>(stack), Frame::join);
          fallsThrough = effect != Effect.JUMP;
        }
        case RETURN_VALUE -> {
          returned.add(pop());
          fallsThrough = false;
        }
        case LEAVE -> fallsThrough = false;
        case CALL, CALL_EXACTLY, CALL_STATIC, CALL_DYNAMIC ->
            call(effect, file.reference(operand, effect == Effect.CALL_DYNAMIC));
        case OTHER -> stack.clear();
      }
    }

    private Origin read(Origin owner, String field) {
      Origin held = stored.get(field);
      if (held == null || !owner.equals(Origin.THIS)) {
        return Origin.UNKNOWN;
      }
      boolean isUnfilled = held.derived().equals(Origin.NO_PARAMETER);
      return isUnfilled ? new Origin(held.parameter, false, field) : held.derived();
    }

    private void call(Effect effect, Reference method) {
      boolean hasReceiver = effect == Effect.CALL || effect == Effect.CALL_EXACTLY;
      List<Origin> arguments =
          pop(parametersOf(method.descriptor()).size() + (hasReceiver ? 1 : 0));
      Origin given =
          arguments.stream().map(Origin::derived).reduce(Origin.NO_PARAMETER, Origin::or);
      Origin result = given;
      if (!arguments.isEmpty() && KnownCalls.changesInPlace(method)) {
        Origin target = arguments.get(0);
        changed.add(target.parameter);
        if (target.field != null && KnownCalls.fills(method)) {
          stored.put(target.field, given);
        }
      }
      boolean isOwn = hasReceiver && arguments.get(0).equals(Origin.THIS);
      if (isOwn) {
        Class<?> from = effect == Effect.CALL ? type : Supertypes.named(method.owner(), type);
        result = follow(from, method.name(), method.descriptor(), arguments).derived();
      } else if (!given.equals(Origin.NO_PARAMETER) && !KnownCalls.keepsValue(method)) {
        Class<?> from = effect == Effect.CALL_STATIC ? ownerOf(method) : null;
        result = follow(from, method.name(), method.descriptor(), arguments);
        // A constant that was chosen by a parameter is as little known as a sum.
        result = result.parameter < 0 ? Origin.UNKNOWN : result;
      }
      if (!isOwn && method.name().equals("<init>")) {
        pop(); // The new object, which is now made of the arguments.
        stack.add(result);
      } else if (!method.descriptor().endsWith(")V")) {
        stack.add(result);
      }
    }

    private Origin pop() {
      return stack.isEmpty() ? Origin.UNKNOWN : stack.remove(stack.size() - 1);
    }

    /** In the order in which they were pushed. */
    private List<Origin> pop(int count) {
      List<Origin> values = new ArrayList<>();
      while (values.size() < count) {
        values.add(0, pop());
      }
      return values;
    }
  }
}
