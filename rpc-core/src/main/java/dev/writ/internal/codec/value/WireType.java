package dev.writ.internal.codec.value;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.writ.internal.base.Printable;
import dev.writ.internal.codec.bytes.VarInts;
import dev.writ.internal.codec.jdk.JdkValue;
import dev.writ.internal.codec.jdk.JdkValues;
import java.io.DataInput;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A type as the native wire knows it, with no Java class behind it. Types form a graph, which a
 * recursive record makes cyclic. Immutable once its members are set, before it is shared.
 */
public final class WireType {
  /** How deep type arguments may nest, as in a list of lists. */
  public static final int MAX_ARGUMENT_DEPTH = 32;

  /** The type of an enum's constants, which carry nothing. */
  static final WireType VOID = of(Kind.VOID);

  /**
   * A record's component, an enum's constant or a sealed type's subtype.
   *
   * @param mayBeAbsent whether a reader of this component accepts a record without it
   */
  public record Member(String name, WireType type, boolean mayBeAbsent) {}

  private final Kind kind;
  private final String name;
  private final List<WireType> arguments;
  private List<Member> members = List.of();

  private WireType(Kind kind, String name, List<WireType> arguments) {
    this.kind = kind;
    this.name = name;
    this.arguments = arguments;
  }

  public static WireType of(Kind kind, WireType... arguments) {
    return new WireType(kind, "", List.of(arguments));
  }

  public static WireType named(Kind kind, String name) {
    return new WireType(kind, name, List.of());
  }

  public void define(List<Member> members) {
    this.members = List.copyOf(members);
  }

  public Kind kind() {
    return kind;
  }

  /** The class name of an opaque type; a label for people on a defined one; otherwise empty. */
  public String name() {
    return name;
  }

  public List<WireType> arguments() {
    return arguments;
  }

  public WireType argument(int index) {
    return arguments.get(index);
  }

  /** The primitive in a box, or else this type. */
  public WireType unboxed() {
    return kind == Kind.BOX ? argument(0) : this;
  }

  /** Null unless this is a codec that Writ has built in, such as that of {@code BigDecimal}. */
  public @Nullable JdkValue<?> jdkValue() {
    return kind == Kind.CODEC ? JdkValues.named(name) : null;
  }

  public List<Member> members() {
    return members;
  }

  /** Reads which constant or subtype a value of this type is. */
  int readMemberIndex(DataInput in) throws IOException {
    int index = VarInts.readInt(in);
    if (index < 0 || index >= members.size()) {
      throw new IOException(Printable.of(toString()) + " has no member number " + index);
    }
    return index;
  }

  /** Whether both are written alike, member for member. Work is bounded by the size of this one. */
  boolean hasLayoutOf(WireType other) {
    return hasLayoutOf(other, new IdentityHashMap<>());
  }

  private boolean hasLayoutOf(WireType other, Map<WireType, WireType> paired) {
    if (kind != other.kind
        || members.size() != other.members.size()
        || (kind.isOpaque() && !name.equals(other.name))) {
      return false;
    }
    WireType partner = kind.isDefined() ? paired.putIfAbsent(this, other) : null;
    if (partner != null) {
      return partner == other;
    }
    for (int i = 0; i < arguments.size(); i++) {
      if (!argument(i).hasLayoutOf(other.argument(i), paired)) {
        return false;
      }
    }
    for (int i = 0; i < members.size(); i++) {
      Member ours = members.get(i);
      Member theirs = other.members.get(i);
      if (!ours.name.equals(theirs.name) || !ours.type.hasLayoutOf(theirs.type, paired)) {
        return false;
      }
    }
    return true;
  }

  /** The type without its arguments, label or members, by which overloads are told apart. */
  public String erasure() {
    return switch (kind) {
      case ARRAY -> argument(0).erasure() + "[]";
      case LIST, SET, MAP, OPTIONAL, ENUM, RECORD, SEALED -> kind.label;
      case CODEC -> kind.label + " " + name;
      default -> toString();
    };
  }

  @Override
  public String toString() {
    JdkValue<?> builtIn = jdkValue();
    if (builtIn != null) {
      return builtIn.type().getSimpleName();
    }
    return switch (kind) {
      case BOX -> boxOf(argument(0).kind);
      case ARRAY -> argument(0) + "[]";
      case LIST, SET, MAP, OPTIONAL ->
          arguments.stream().map(WireType::toString).collect(joining(", ", kind.label + "<", ">"));
      default -> name.isEmpty() ? kind.label : kind.label + " " + name;
    };
  }

  private static String boxOf(Kind primitive) {
    return switch (primitive) {
      case INT -> "Integer";
      case CHAR -> "Character";
      default -> Ascii.toUpperCase(primitive.label.charAt(0)) + primitive.label.substring(1);
    };
  }
}
