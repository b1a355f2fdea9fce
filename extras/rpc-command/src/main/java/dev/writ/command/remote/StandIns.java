package dev.writ.command.remote;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.writ.internal.schema.TypeNames.shortName;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.writ.internal.codec.classes.WireNames;
import dev.writ.internal.codec.value.Kind;
import dev.writ.internal.codec.value.WireType;
import dev.writ.internal.codec.value.WireType.Member;
import dev.writ.internal.schema.Operation;
import dev.writ.internal.schema.Schema;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Flow;

/**
 * Makes the interface, records, enums and sealed types of one described method, so that it can be
 * called through an ordinary proxy and encoded by the same code as any call. The server chooses
 * names and types, never code, and all classes go under a package of their own.
 */
final class StandIns extends ClassLoader {
  private static final String PACKAGE = "described/";

  private final UserClasses userClasses;
  private final Map<WireType, String> names = new HashMap<>();
  private final Map<String, WireType> types = new HashMap<>();
  private final Map<WireType, List<String>> parents = new HashMap<>();
  private final Queue<WireType> unvisited = new ArrayDeque<>();

  private StandIns(UserClasses userClasses) {
    super(userClasses.loader());
    this.userClasses = userClasses;
  }

  /** An interface that peers take for this protocol, and that has only this method. */
  static Class<?> interfaceFor(Schema schema, Operation operation, UserClasses userClasses) {
    StandIns loader = new StandIns(userClasses);
    String parameters =
        operation.parameters().stream().map(loader::signature).collect(joining("", "(", ")"));
    String signature =
        parameters + (operation.result() == null ? "V" : loader.signature(operation.result()));
    loader.visitMembers();
    String name = PACKAGE + identifier(shortName(schema.interfaceName()));
    return loader.define(
        ClassFiles.protocol(name, schema.id(), identifier(operation.name()), signature));
  }

  /**
   * Visits every type before any class is made, because a class file must list the sealed
   * interfaces that it implements.
   */
  private void visitMembers() {
    for (WireType type = unvisited.poll(); type != null; type = unvisited.poll()) {
      for (Member member : type.members()) {
        identifier(member.name());
        signature(member.type());
        if (type.kind() == Kind.SEALED) {
          checkArgument(
              !member.type().kind().isOpaque(),
              "%s permits %s. Add the protocol's interface to --classpath.",
              type.name(),
              member.type().name());
          parents.computeIfAbsent(member.type(), orphan -> new ArrayList<>()).add(nameOf(type));
        }
      }
    }
  }

  @Override
  protected Class<?> findClass(String binaryName) throws ClassNotFoundException {
    String name = binaryName.replace('.', '/');
    WireType type = types.get(name);
    if (type == null) {
      throw new ClassNotFoundException(binaryName);
    }
    String[] interfaces = parents.getOrDefault(type, List.of()).toArray(String[]::new);
    List<Member> members = type.members();
    return define(
        switch (type.kind()) {
          case ENUM ->
              ClassFiles.enumeration(name, interfaces, members.stream().map(Member::name).toList());
          case SEALED ->
              ClassFiles.sealed(
                  name, members.stream().map(member -> nameOf(member.type())).toList());
          default ->
              ClassFiles.record(
                  name,
                  interfaces,
                  members.stream()
                      .map(
                          member ->
                              new ClassFiles.Component(
                                  member.name(), signature(member.type()), member.mayBeAbsent()))
                      .toList());
        });
  }

  private Class<?> define(byte[] classFile) {
    return defineClass(null, classFile, 0, classFile.length);
  }

  private String signature(Operation.Value value) {
    if (value.isInputStream()) {
      return InputStream.class.descriptorString();
    }
    return value.isStream()
        ? generic(Flow.Publisher.class, List.of(value.type()))
        : signature(value.type());
  }

  /** The type as a class file spells it, with its arguments. */
  private String signature(WireType type) {
    return switch (type.kind()) {
      case ENUM, RECORD, SEALED -> "L" + nameOf(type) + ";";
      case ARRAY -> "[" + signature(type.argument(0));
      case LIST -> generic(List.class, type.arguments());
      case SET -> generic(Set.class, type.arguments());
      case MAP -> generic(Map.class, type.arguments());
      case OPTIONAL -> generic(Optional.class, type.arguments());
      case WRITABLE, CODEC -> userClasses.classOf(type).descriptorString();
      case BOX, VOID, STRING -> "Ljava/lang/" + type + ";";
      case INSTANT, DURATION -> "Ljava/time/" + type + ";";
      case UUID -> UUID.class.descriptorString();
      case BUFFER -> ByteBuffer.class.descriptorString();
      default -> requireNonNull(WireNames.builtIn(type.toString())).descriptorString();
    };
  }

  private String generic(Class<?> container, List<WireType> arguments) {
    String start = "L" + container.getName().replace('.', '/') + "<";
    return arguments.stream().map(this::signature).collect(joining("", start, ">;"));
  }

  /**
   * Each type gets its own package, because it must keep its simple name and two types may share
   * one.
   */
  private String nameOf(WireType type) {
    String name = names.get(type);
    if (name == null) {
      name = PACKAGE + "t" + names.size() + "/" + identifier(type.name());
      names.put(type, name);
      types.put(name, type);
      unvisited.add(type);
    }
    return name;
  }

  private static String identifier(String name) {
    if (name.isEmpty() || !name.codePoints().allMatch(Character::isJavaIdentifierPart)) {
      throw new IllegalArgumentException(
          "\"" + name + "\" is no name in Java. Add the protocol's interface to --classpath.");
    }
    return name;
  }
}
