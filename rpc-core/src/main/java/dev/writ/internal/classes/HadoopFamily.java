package dev.writ.internal.classes;

import com.google.common.base.Suppliers;
import java.io.DataInput;
import java.io.DataOutput;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hadoop's own Writable interface and its helpers, found by name in the application. Immutable. */
final class HadoopFamily {
  private static final String WRITABLE = "org.apache.hadoop.io.Writable";

  private static final ClassValue<Optional<HadoopFamily>> FAMILIES =
      new ClassValue<>() {
        @Override
        protected Optional<HadoopFamily> computeValue(Class<?> type) {
          if (type.getName().equals(WRITABLE)) {
            return Optional.of(new HadoopFamily(type));
          }
          for (Class<?> parent : type.getInterfaces()) {
            if (get(parent).isPresent()) {
              return get(parent);
            }
          }
          return type.getSuperclass() == null ? Optional.empty() : get(type.getSuperclass());
        }
      };

  private final Class<?> writable;
  private final Class<?> configurable;
  private final MethodHandle write;
  private final MethodHandle readFields;
  private final MethodHandle getFactory;
  private final MethodHandle callFactory;
  private final MethodHandle setConf;
  private final Supplier<Object> defaultConfiguration;

  private HadoopFamily(Class<?> writable) {
    this.writable = writable;
    try {
      configurable = load("conf.Configurable");
      Class<?> configuration = load("conf.Configuration");
      write = erased(writable.getMethod("write", DataOutput.class));
      readFields = erased(writable.getMethod("readFields", DataInput.class));
      getFactory = erased(load("io.WritableFactories").getMethod("getFactory", Class.class));
      callFactory = erased(load("io.WritableFactory").getMethod("newInstance"));
      setConf = erased(configurable.getMethod("setConf", configuration));
      defaultConfiguration = Suppliers.memoize(() -> construct(configuration));
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException("The Hadoop on the class path is incomplete: " + e, e);
    }
  }

  /** The Hadoop whose Writable this type implements, if it does. */
  static @Nullable HadoopFamily of(Class<?> type) {
    return FAMILIES.get(type).orElse(null);
  }

  private Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName("org.apache.hadoop." + name, false, writable.getClassLoader());
  }

  private static MethodHandle erased(Method method) throws IllegalAccessException {
    MethodHandle handle = MethodHandles.lookup().unreflect(Access.open(method));
    return handle.asType(handle.type().erase());
  }

  private static Object construct(Class<?> configuration) {
    try {
      return configuration.getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Hadoop's default Configuration cannot be made", e);
    }
  }

  void write(Object value, Object out) throws Throwable {
    write.invokeExact(value, out);
  }

  void readFields(Object value, Object in) throws Throwable {
    readFields.invokeExact(value, in);
  }

  @Nullable Object factoryOf(Object type) throws Throwable {
    return (Object) getFactory.invokeExact(type);
  }

  Object callFactory(Object factory) throws Throwable {
    return (Object) callFactory.invokeExact(factory);
  }

  void configure(Object value) throws Throwable {
    if (configurable.isInstance(value)) {
      Object given = ReadScope.current().policy().configuration();
      Object configuration = given == null ? defaultConfiguration.get() : given;
      setConf.invokeExact(value, configuration);
    }
  }
}
