package dev.writ.internal.codec.fields;

import dev.writ.internal.codec.bytes.Input;
import dev.writ.internal.codec.bytes.Lengths;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodType;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What reflection does not show of a class. Chapter 4 of the JVM's specification explains the
 * bytes.
 */
final class ClassFile {
  /** A field or method that an instruction names. */
  record Reference(String owner, String name, String descriptor) {}

  /** Reads each file once. Owned by one thread. */
  static final class Cache {
    private final Map<Class<?>, Optional<ClassFile>> files = new HashMap<>();

    /** Null if the class's loader does not give out its file, as for a generated class. */
    @Nullable ClassFile of(Class<?> type) {
      return files.computeIfAbsent(type, key -> Optional.ofNullable(read(key))).orElse(null);
    }
  }

  /** aload_0, a load of local 1, putfield; then return, or aload_0 and areturn. */
  private static final Pattern PLAIN_SETTER = Pattern.compile("2a(1b|1f|23|27|2b)b5....(b1|2ab0)");

  /** By the index of a constant: its text, or the first and second index that it holds. */
  private final String[] texts;

  private final int[] firsts;
  private final int[] seconds;

  /** By a method's name and descriptor. */
  private final Map<String, byte[]> code = new HashMap<>();

  /** The members that Kotlin's compiler marked as never null, by name and descriptor. */
  private final Set<String> notNull = new HashSet<>();

  private ClassFile(Input in) throws IOException {
    in.skipBytes(8); // The magic number and the version.
    int constants = in.readUnsignedShort();
    texts = new String[constants];
    firsts = new int[constants];
    seconds = new int[constants];
    for (int index = 1; index < constants; ) {
      index += readConstant(in, index);
    }
    in.skipBytes(6); // The flags, this class and its parent.
    in.skipBytes(2 * in.readUnsignedShort()); // Its interfaces.
    readMembers(in); // The fields, which have no code.
    readMembers(in);
  }

  private static @Nullable ClassFile read(Class<?> type) {
    String path = "/" + type.getName().replace('.', '/') + ".class";
    try (InputStream file = type.getResourceAsStream(path)) {
      if (file == null) {
        return null;
      }
      byte[] bytes = file.readAllBytes();
      return new ClassFile(new Input(bytes, 0, bytes.length));
    } catch (IOException unreadable) {
      return null;
    }
  }

  /** Returns how many indexes the constant takes. */
  private int readConstant(Input in, int index) throws IOException {
    int tag = in.readUnsignedByte();
    switch (tag) {
      case 1 -> texts[index] = in.readUTF();
      case 7, 8, 16, 19, 20 -> firsts[index] = in.readUnsignedShort();
      case 3, 4, 9, 10, 11, 12, 17, 18 -> {
        firsts[index] = in.readUnsignedShort();
        seconds[index] = in.readUnsignedShort();
      }
      case 15 -> in.skipBytes(3);
      case 5, 6 -> {
        in.skipBytes(8);
        return 2;
      }
      default -> throw new IOException("No constant has the tag " + tag);
    }
    return 1;
  }

  private void readMembers(Input in) throws IOException {
    for (int members = in.readUnsignedShort(); members > 0; members--) {
      in.skipBytes(2); // The flags.
      String member = texts[in.readUnsignedShort()] + texts[in.readUnsignedShort()];
      for (int attributes = in.readUnsignedShort(); attributes > 0; attributes--) {
        String attribute = texts[in.readUnsignedShort()];
        int length = in.readInt();
        int end = in.remaining() - length;
        if (attribute.equals("Code")) {
          in.skipBytes(4); // The sizes of the stack and the locals.
          code.put(member, Lengths.readBytes(in, in.readInt()));
        } else if (attribute.equals("RuntimeInvisibleAnnotations") && endsInNotNull(in, length)) {
          notNull.add(member);
        }
        in.skipBytes(in.remaining() - end);
      }
    }
  }

  /** Kotlin adds it after all others. It is the index of its type, and a count of no values. */
  private boolean endsInNotNull(Input in, int length) throws IOException {
    in.skipBytes(length - 4);
    int type = in.readUnsignedShort();
    return in.readUnsignedShort() == 0
        && type < texts.length
        && "Lorg/jetbrains/annotations/NotNull;".equals(texts[type]);
  }

  boolean isNotNull(Field field) {
    return notNull.contains(field.getName() + field.getType().descriptorString());
  }

  static String descriptorOf(Executable code) {
    Class<?> result = code instanceof Method method ? method.getReturnType() : void.class;
    return MethodType.methodType(result, code.getParameterTypes()).toMethodDescriptorString();
  }

  byte @Nullable [] codeOf(String name, String descriptor) {
    return code.get(name + descriptor);
  }

  /** Whether a setter of this class only stores its parameter in the field. */
  boolean onlyStores(Method setter, Field field) {
    byte[] body = codeOf(setter.getName(), descriptorOf(setter));
    return body != null
        && PLAIN_SETTER.matcher(HexFormat.of().formatHex(body)).matches()
        && reference(ByteBuffer.wrap(body).getChar(3), false).name().equals(field.getName());
  }

  /** The constant of a field or method. That of a dynamic call has no owner. */
  Reference reference(int index, boolean isDynamic) {
    String owner = isDynamic ? "" : texts[firsts[firsts[index]]].replace('/', '.');
    int nameAndType = seconds[index];
    return new Reference(owner, texts[firsts[nameAndType]], texts[seconds[nameAndType]]);
  }
}
