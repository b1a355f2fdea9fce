package dev.writ.internal.codec.fields;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNullElse;

import dev.writ.internal.codec.classes.Supertypes;
import dev.writ.internal.codec.fields.ClassFile.Reference;
import dev.writ.internal.codec.fields.Instruction.Effect;
import java.lang.reflect.Constructor;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a constructor's code to learn which field each parameter is stored in. Compilers keep no
 * names of parameters by default, and their order proves nothing.
 *
 * <p>It follows a parameter through checks and copies, and into the other constructors and the
 * setters that are called. It loses sight of one that is computed with, which then has no field.
 * Owned by one thread.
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
   */
  private record Origin(int parameter, boolean isItself) {
    static final Origin THIS = new Origin(-1, false);
    static final Origin CONSTANT = new Origin(-2, true);
    static final Origin NO_PARAMETER = new Origin(-2, false);
    static final Origin UNKNOWN = new Origin(-3, false);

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
  private final Map<String, Origin> stored = new HashMap<>();
  private final ClassFile.Cache files;
  private int calls;

  private ParameterFlow(Class<?> type, ClassFile.Cache files) {
    this.files = files;
    this.type = type;
  }

  static ParameterFlow of(Constructor<?> constructor, ClassFile.Cache files) {
    List<Origin> arguments = new ArrayList<>(List.of(Origin.THIS));
    for (int i = 0; i < constructor.getParameterCount(); i++) {
      arguments.add(new Origin(i, true));
    }
    ParameterFlow flow = new ParameterFlow(constructor.getDeclaringClass(), files);
    String descriptor =
        methodType(void.class, constructor.getParameterTypes()).toMethodDescriptorString();
    flow.follow(flow.type, "<init>", descriptor, arguments);
    return flow;
  }

  /** Whether the field is given a literal, or the value of a static field. */
  boolean isConstant(String field) {
    return Origin.CONSTANT.equals(stored.get(field));
  }

  /** The one of these fields that holds the parameter itself, or else something made of it. */
  @Nullable String fieldOf(int parameter, List<String> fields) {
    for (Origin origin : List.of(new Origin(parameter, true), new Origin(parameter, false))) {
      for (String field : fields) {
        if (origin.equals(stored.get(field))) {
          return field;
        }
      }
    }
    return null;
  }

  /** Follows a method of the instance, which {@code from} declares or inherits. */
  private void follow(
      @Nullable Class<?> from, String name, String descriptor, List<Origin> arguments) {
    if (from == null || Supertypes.isOfJdk(from) || calls++ > MOST_CALLS) {
      return;
    }
    ClassFile file = files.of(from);
    byte[] code = file == null ? null : file.codeOf(name, descriptor);
    if (file != null && code != null) {
      new Frame(file, descriptor, arguments).run(ByteBuffer.wrap(code));
    } else if (file != null) {
      follow(from.getSuperclass(), name, descriptor, arguments);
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

    private boolean fallsThrough = true;

    Frame(ClassFile file, String descriptor, List<Origin> arguments) {
      this.file = file;
      locals.put(0, Origin.THIS);
      int local = 1;
      for (String parameter : parametersOf(descriptor)) {
        locals.put(local, arguments.get(locals.size()));
        local += parameter.equals("J") || parameter.equals("D") ? 2 : 1;
      }
    }

    void run(ByteBuffer code) {
      for (int at = 0; at < code.limit(); ) {
        arriveAt(at);
        Instruction instruction = Instruction.at(at, code);
        execute(instruction.effect(), instruction.operand());
        at = instruction.next();
      }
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
        case GET_FIELD -> {
          pop();
          stack.add(Origin.UNKNOWN);
        }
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
        case LEAVE -> fallsThrough = false;
        case CALL, CALL_EXACTLY, CALL_STATIC, CALL_DYNAMIC ->
            call(effect, file.reference(operand, effect == Effect.CALL_DYNAMIC));
        case OTHER -> stack.clear();
      }
    }

    private void call(Effect effect, Reference method) {
      boolean hasReceiver = effect == Effect.CALL || effect == Effect.CALL_EXACTLY;
      List<Origin> arguments =
          pop(parametersOf(method.descriptor()).size() + (hasReceiver ? 1 : 0));
      Origin result =
          arguments.stream().map(Origin::derived).reduce(Origin.NO_PARAMETER, Origin::or);
      if (hasReceiver && arguments.get(0).equals(Origin.THIS)) {
        Class<?> from = effect == Effect.CALL ? type : Supertypes.named(method.owner(), type);
        follow(from, method.name(), method.descriptor(), arguments);
      } else if (method.name().equals("<init>")) {
        pop(); // The new object, which is now made of the arguments.
        stack.add(result);
      }
      if (!method.descriptor().endsWith(")V")) {
        stack.add(method.name().startsWith("makeConcat") ? Origin.UNKNOWN : result);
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
