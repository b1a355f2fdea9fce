package dev.writ.internal.schema;

import com.google.common.primitives.Longs;
import dev.writ.internal.codec.value.Kind;
import dev.writ.internal.codec.value.WireType;
import dev.writ.internal.codec.value.WireType.Member;
import dev.writ.internal.protocol.ProtocolId;
import dev.writ.internal.protocol.RemoteMethod.Resend;
import dev.writ.internal.schema.Operation.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Reads one schema. Users save this text, so every later release must go on reading it.
 *
 * <pre>
 * schema      = "protocol" name "version" number ["interface" name] "{" operation... "}" declaration...
 * operation   = ["@" name] ("void" | value) name "(" [value [name], ...] ")" ["throws" name, ...] ";"
 * value       = type | "Stream" "&lt;" type "&gt;"
 * type        = name ["&lt;" type, ... "&gt;"] "[]"...
 * declaration = ("record" | "enum" | "sealed") name "{" (member ";")... "}"
 *             | ("writable" | "codec") name "=" name ";"
 * member      = ["@" "Added"] type name | name | type [name]
 * </pre>
 */
final class SchemaParser {
  private static final List<Kind> DECLARED =
      List.of(Kind.RECORD, Kind.ENUM, Kind.SEALED, Kind.WRITABLE, Kind.CODEC);

  private final Map<String, WireType> declared = new LinkedHashMap<>();
  private Tokens tokens;

  SchemaParser(Tokens tokens) {
    this.tokens = tokens;
  }

  /** Types are used before they are declared, so a first pass collects their names. */
  Schema parse() throws IOException {
    skipPast("}");
    while (tokens.hasMore()) {
      declare();
    }
    tokens = tokens.again();
    Schema schema = protocol();
    for (WireType type : declared.values()) {
      skipPast(type.kind().isOpaque() ? ";" : "{");
      if (type.kind().isDefined()) {
        type.define(members(type.kind()));
      }
    }
    return schema;
  }

  private void skipPast(String token) throws IOException {
    while (!tokens.skip(token)) {
      if (!tokens.hasMore()) {
        throw tokens.expected("'" + token + "'");
      }
      tokens.advance();
    }
  }

  private void declare() throws IOException {
    Kind kind = declarationKind();
    String name = tokens.name();
    if (TypeNames.isReserved(name) || declared.containsKey(name)) {
      throw tokens.mistake("two types are named " + name);
    }
    if (kind.isOpaque()) {
      tokens.expect("=");
      declared.put(name, WireType.named(kind, tokens.name()));
      tokens.expect(";");
    } else {
      tokens.expect("{");
      declared.put(name, WireType.named(kind, TypeNames.withoutNumber(name)));
      skipPast("}");
    }
  }

  private Kind declarationKind() throws IOException {
    for (Kind kind : DECLARED) {
      if (tokens.skip(kind.name().toLowerCase(Locale.ROOT))) {
        return kind;
      }
    }
    throw tokens.expected("record, enum, sealed, writable or codec");
  }

  private Schema protocol() throws IOException {
    tokens.expect("protocol");
    String name = tokens.name();
    tokens.expect("version");
    Long version = Longs.tryParse(tokens.name());
    if (version == null) {
      throw tokens.mistake("the version is not a number");
    }
    String interfaceName = tokens.skip("interface") ? tokens.name() : name;
    tokens.expect("{");
    List<Operation> operations = new ArrayList<>();
    while (!tokens.skip("}")) {
      operations.add(operation());
    }
    return new Schema(new ProtocolId(name, version), interfaceName, operations);
  }

  private Operation operation() throws IOException {
    Resend resend = tokens.skip("@") ? resend() : Resend.NEVER;
    Value result = tokens.skip("void") ? null : value(/* mayBeNamed= */ false);
    String name = tokens.name();
    List<Value> parameters = new ArrayList<>();
    tokens.expect("(");
    while (!tokens.skip(")")) {
      if (!parameters.isEmpty()) {
        tokens.expect(",");
      }
      parameters.add(value(/* mayBeNamed= */ true));
    }
    List<String> thrown = new ArrayList<>();
    while (tokens.skip(thrown.isEmpty() ? "throws" : ",")) {
      thrown.add(tokens.name());
    }
    tokens.expect(";");
    return new Operation(name, parameters, result, resend, thrown);
  }

  private Resend resend() throws IOException {
    if (tokens.skip("Idempotent")) {
      return Resend.ANYWHERE;
    }
    tokens.expect("AtMostOnce");
    return Resend.TO_SAME_PROCESS;
  }

  private Value value(boolean mayBeNamed) throws IOException {
    boolean isStream = tokens.skip(TypeNames.STREAM);
    WireType type = isStream ? arguments(1, 0)[0] : type(0);
    String name = mayBeNamed && tokens.isAtName() ? tokens.name() : "";
    return !isStream
            && type.kind() == Kind.CODEC
            && type.name().equals(TypeNames.INPUT_STREAM.name())
        ? Value.inputStream(name)
        : new Value(type, isStream, /* isInputStream= */ false, name);
  }

  private List<Member> members(Kind owner) throws IOException {
    Map<String, Member> members = new LinkedHashMap<>();
    while (!tokens.skip("}")) {
      Member member = member(owner);
      if (members.put(member.name(), member) != null) {
        throw tokens.mistake("two members are named " + member.name());
      }
      tokens.expect(";");
    }
    return List.copyOf(members.values());
  }

  private Member member(Kind owner) throws IOException {
    if (owner == Kind.ENUM) {
      return new Member(tokens.name(), WireType.of(Kind.VOID), false);
    }
    boolean added = owner == Kind.RECORD && tokens.skip("@");
    if (added) {
      tokens.expect("Added");
    }
    WireType type = type(0);
    if (owner == Kind.RECORD) {
      return new Member(tokens.name(), type, added || type.kind() == Kind.OPTIONAL);
    }
    if (!type.kind().canBeSubtype()) {
      throw tokens.mistake(type + " cannot be a subtype");
    }
    return new Member(tokens.isAtName() ? tokens.name() : TypeNames.label(type), type, false);
  }

  private WireType type(int depth) throws IOException {
    checkDepth(depth);
    String name = tokens.name();
    Kind generic = TypeNames.generic(name);
    WireType type =
        generic != null
            ? WireType.of(generic, arguments(generic.arity(), depth + 1))
            : declared.getOrDefault(name, TypeNames.builtIn(name));
    if (type == null) {
      throw tokens.mistake("the type " + name + " is not declared");
    }
    for (int dimensions = 1; tokens.skip("[]"); dimensions++) {
      checkDepth(depth + dimensions);
      type = WireType.of(Kind.ARRAY, type);
    }
    return type;
  }

  private WireType[] arguments(int count, int depth) throws IOException {
    WireType[] arguments = new WireType[count];
    for (int i = 0; i < count; i++) {
      tokens.expect(i == 0 ? "<" : ",");
      arguments[i] = type(depth);
    }
    tokens.expect(">");
    return arguments;
  }

  private void checkDepth(int depth) throws IOException {
    if (depth > WireType.MAX_ARGUMENT_DEPTH) {
      throw tokens.mistake("type arguments are nested too deep");
    }
  }
}
