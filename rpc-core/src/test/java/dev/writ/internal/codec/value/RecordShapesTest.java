package dev.writ.internal.codec.value;

import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.internal.codec.fields.Structure;
import dev.writ.io.Codec;
import dev.writ.io.DataInputBuffer;
import dev.writ.io.DataOutputBuffer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Records of every shape have the same bytes in Writ's buffers and in a user's streams. */
class RecordShapesTest {
  @SuppressWarnings("unchecked")
  private static void assertBytes(Object value, byte[] expected) throws IOException {
    Codec<Object> codec = (Codec<Object>) Codec.of(value.getClass());
    DataOutputBuffer buffer = new DataOutputBuffer();
    codec.write(value, buffer);
    assertThat(buffer.toByteArray()).isEqualTo(expected);
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    codec.write(value, new DataOutputStream(stream));
    assertThat(stream.toByteArray()).isEqualTo(expected);
    assertThat(componentsOf(codec.read(new DataInputBuffer(expected))))
        .isEqualTo(componentsOf(value));
    assertThat(componentsOf(codec.read(new DataInputStream(new ByteArrayInputStream(expected)))))
        .isEqualTo(componentsOf(value));
  }

  /** Compared in place of the records, whose own {@code equals} is not under test. */
  private static Object[] componentsOf(Object record) {
    return Structure.of(record.getClass()).properties().stream().map(p -> p.get(record)).toArray();
  }

  @Test
  void everyPrimitive() throws IOException {
    record All(boolean z, byte b, short s, char c, String text, int i, long j, float f, double d) {}
    assertBytes(
        new All(true, (byte) -2, (short) -3, '\uff04', "x", 5, 6, 1f, 2d),
        HexFormat.of()
            .parseHex("01fefffdff040178000000050000000000000006" + "3f8000004000000000000000"));
  }

  /** No constructor takes more than 127 longs. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 100, 101, 127})
  void anyNumberOfComponents(int count, @TempDir Path folder) throws Exception {
    String components =
        LongStream.range(0, count).mapToObj(i -> "long c" + i).collect(Collectors.joining(", "));
    Path source =
        Files.writeString(folder.resolve("Row.java"), "public record Row(" + components + ") {}");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();
    ByteBuffer expected = ByteBuffer.allocate(count * Long.BYTES);
    LongStream.range(0, count).forEach(expected::putLong);
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      Constructor<?> constructor = loader.loadClass("Row").getConstructors()[0];
      assertBytes(
          constructor.newInstance(LongStream.range(0, count).boxed().toArray()), expected.array());
    }
  }
}
