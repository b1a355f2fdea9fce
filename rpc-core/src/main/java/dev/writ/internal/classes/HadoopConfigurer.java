package dev.writ.internal.classes;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Gives a Configuration to Writables of either family that are Hadoop's {@code Configurable}. */
final class HadoopConfigurer {
  private static final ClassValue<Object> DEFAULT_CONFIGURATION =
      new ClassValue<>() {
        @Override
        protected Object computeValue(Class<?> configuration) {
          try {
            return configuration.getConstructor().newInstance();
          } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Hadoop's default Configuration cannot be made", e);
          }
        }
      };

  private final Class<?> configurationClass;
  private final Method setConf;

  private HadoopConfigurer(Class<?> configurable) {
    try {
      configurationClass = configurable.getMethod("getConf").getReturnType();
      setConf = Access.open(configurable.getMethod("setConf", configurationClass));
    } catch (NoSuchMethodException e) {
      throw HadoopFamily.incomplete(e);
    }
  }

  /** Null unless the type is {@code Configurable}. */
  static @Nullable HadoopConfigurer of(Class<?> type) {
    Class<?> configurable = Supertypes.named("org.apache.hadoop.conf.Configurable", type);
    return configurable == null ? null : new HadoopConfigurer(configurable);
  }

  /** Hands over the Configuration of the policy in force, or else a default one. */
  void configure(Object value) throws ReflectiveOperationException {
    Object given = ReadScope.current().policy().configuration();
    setConf.invoke(value, given == null ? DEFAULT_CONFIGURATION.get(configurationClass) : given);
  }
}
