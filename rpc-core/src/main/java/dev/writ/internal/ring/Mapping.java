package dev.writ.internal.ring;

import static java.nio.channels.FileChannel.MapMode.READ_WRITE;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/**
 * A mapped file that is unmapped on request, where a plain one would wait for the garbage
 * collector. Java 22 has an API for that, and from Java 24 on the older way prints a warning.
 */
record Mapping(ByteBuffer bytes, AutoCloseable unmapper) {
  static Mapping of(FileChannel file, int size) throws IOException {
    try {
      return Runtime.version().feature() >= 22 ? inArena(file, size) : withCleaner(file, size);
    } catch (InvocationTargetException e) {
      Throwables.throwIfInstanceOf(e.getTargetException(), IOException.class);
      throw new IOException(e.getTargetException());
    } catch (ReflectiveOperationException e) {
      throw new IOException("this JVM cannot unmap a file", e);
    }
  }

  private static Mapping inArena(FileChannel file, int size) throws ReflectiveOperationException {
    Class<?> arenaType = Class.forName("java.lang.foreign.Arena");
    Method map =
        FileChannel.class.getMethod(
            "map", FileChannel.MapMode.class, long.class, long.class, arenaType);
    AutoCloseable arena = (AutoCloseable) arenaType.getMethod("ofShared").invoke(null);
    Object segment = map.invoke(file, READ_WRITE, 0L, (long) size, arena);
    return new Mapping(
        (ByteBuffer) map.getReturnType().getMethod("asByteBuffer").invoke(segment), arena);
  }

  private static Mapping withCleaner(FileChannel file, int size)
      throws ReflectiveOperationException, IOException {
    Class<?> unsafeType = Class.forName("sun.misc.Unsafe");
    Field instance = unsafeType.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    Object unsafe = instance.get(null);
    Method invokeCleaner = unsafeType.getMethod("invokeCleaner", ByteBuffer.class);
    ByteBuffer bytes = file.map(READ_WRITE, 0, size);
    return new Mapping(bytes, () -> invokeCleaner.invoke(unsafe, bytes));
  }
}
