package dev.writ.internal.protocol;

import dev.writ.internal.codec.classes.Access;
import dev.writ.internal.codec.classes.PerClass;
import dev.writ.internal.codec.classes.Supertypes;
import dev.writ.io.DataOutputBuffer;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes exceptions without running their constructors, as Java's serialization does. Only one of an
 * ancestor in the JDK runs, so other fields are zero or null.
 */
final class BareExceptions {
  private static final String MESSAGE_FIELD = "remoteMessage";

  private static final PerClass<Map<Constructor<?>, Constructor<?>>> CONSTRUCTORS =
      new PerClass<>(type -> new ConcurrentHashMap<>());
  private static final PerClass<Optional<Class<?>>> SUBCLASSES =
      new PerClass<>(BareExceptions::defineSubclass);

  private BareExceptions() {}

  /** An instance on which only this constructor of the class or an ancestor has run. */
  static Throwable make(Class<?> type, Constructor<?> inherited, @Nullable Object... arguments)
      throws ReflectiveOperationException {
    Constructor<?> constructor = CONSTRUCTORS.get(type).get(inherited);
    if (constructor == null) {
      constructor = findConstructor(type, inherited);
      CONSTRUCTORS.get(type).put(inherited, constructor);
    }
    return (Throwable) constructor.newInstance(arguments);
  }

  /** A subclass that differs only in giving the text of {@link #setMessage}, if one can exist. */
  static @Nullable Class<?> subclassOf(Class<?> type) {
    return SUBCLASSES.get(type).orElse(null);
  }

  static void setMessage(Throwable ofSubclass, @Nullable String message) {
    try {
      Access.open(ofSubclass.getClass().getField(MESSAGE_FIELD)).set(ofSubclass, message);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The subclass was made with this field", e);
    }
  }

  /** The factory is found by name, since the compiler warns of any mention of it. */
  private static Constructor<?> findConstructor(Class<?> type, Constructor<?> inherited)
      throws ReflectiveOperationException {
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    return (Constructor<?>)
        factory
            .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
            .invoke(factory.getMethod("getReflectionFactory").invoke(null), type, inherited);
  }

  /** Empty if the class or its {@code getMessage} is final, or its package is closed to Writ. */
  private static Optional<Class<?>> defineSubclass(Class<?> type) {
    try {
      BareExceptions.class.getModule().addReads(type.getModule());
      boolean ofJdk = Supertypes.isOfJdk(type);
      MethodHandles.Lookup lookup = ofJdk ? MethodHandles.lookup() : Access.lookupIn(type);
      String prefix = BareExceptions.class.getPackageName() + ".";
      String name =
          (ofJdk ? prefix + type.getName().replace('.', '_') : type.getName()) + "$$Remote";
      try {
        return Optional.of(lookup.defineClass(classFile(name, type.getName())));
      } catch (LinkageError perhapsDefinedBefore) {
        return Optional.of(lookup.findClass(name));
      }
    } catch (IOException | ReflectiveOperationException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /**
   * Chapter 4 of the JVM's specification explains the bytes.
   *
   * <pre>{@code
   * public final class name extends parent {
   *   public String remoteMessage;
   *   public String getMessage() { return remoteMessage; }
   * }
   * }</pre>
   */
  private static byte[] classFile(String name, String parent) throws IOException {
    DataOutputBuffer out = new DataOutputBuffer();
    writeShorts(out, 0xcafe, 0xbabe, 0, 61, 12); // Java 17, and 11 constants.
    String[] texts = {
      name.replace('.', '/'),
      parent.replace('.', '/'),
      MESSAGE_FIELD,
      "Ljava/lang/String;",
      "getMessage",
      "()Ljava/lang/String;",
      "Code"
    };
    for (String text : texts) { // Constants 1 to 7.
      out.writeByte(1);
      out.writeUTF(text);
    }
    out.write(new byte[] {7, 0, 1, 7, 0, 2}); // 8 and 9: this class and its parent.
    out.write(new byte[] {12, 0, 3, 0, 4, 9, 0, 8, 0, 10}); // 10 and 11: the field.
    writeShorts(out, 0x1031, 8, 9, 0); // Public, final and synthetic, with no interfaces.
    writeShorts(out, 1, 1, 3, 4, 0); // One public field.
    writeShorts(out, 1, 1, 5, 6, 1); // One public method, with one attribute:
    writeShorts(out, 7, 0, 17, 1, 1, 0, 5); // its code, of five bytes.
    out.write(new byte[] {0x2a, (byte) 0xb4, 0, 11, (byte) 0xb0}); // aload_0, getfield, areturn.
    writeShorts(out, 0, 0, 0); // No handlers, and no other attributes.
    return out.toByteArray();
  }

  private static void writeShorts(DataOutputBuffer out, int... values) throws IOException {
    for (int value : values) {
      out.writeShort(value);
    }
  }
}
