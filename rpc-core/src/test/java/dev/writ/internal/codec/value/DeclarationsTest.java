package dev.writ.internal.codec.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.common.reflect.TypeToken;
import dev.writ.internal.call.SharedSettings;
import dev.writ.io.Writable;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.File;
import java.lang.reflect.Type;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeclarationsTest {
  private static final String REMEDY =
      " cannot be sent. It names a file on one machine. Send the content, or the path as a String.";

  private static void assertRefused(Type type, String message) {
    assertThatIllegalArgumentException().isThrownBy(() -> Peer.of(type)).withMessage(message);
  }

  record Folder(String name, List<Entry> entries) {}

  record Entry(Folder parent, File file) {}

  @Test
  void anUnknownClassIsRefusedWithItsPlace() {
    assertRefused(Folder.class, "in Folder.entries, in Entry.file, java.io.File" + REMEDY);
  }

  @Test
  void aTupleSaysWhichTypeIsAtFault() {
    List<Type> types = List.of(int.class, Folder.class);
    ProtocolTypes protocol = new SharedSettings().values().typesOf(getClass(), types);
    assertThatExceptionOfType(UnsendableException.class)
        .isThrownBy(() -> protocol.tuple(types))
        .satisfies(e -> assertThat(e.offenders().get(0).position()).isEqualTo(1));
  }

  @Test
  void collectionsMustSayWhatTheyHold() {
    assertRefused(
        List.class, "java.util.List cannot be sent without type arguments. Say what it holds.");
  }

  @ParameterizedTest
  @CsvSource({
    "java.lang.Object, Declare the real type",
    "java.nio.file.Path, It names a file",
    "java.lang.Thread, It is a handle",
    "java.net.Socket, It is a handle",
    "java.time.Clock, It is a handle",
    "java.util.stream.Stream, as a Flow.Publisher",
    "java.util.concurrent.CompletableFuture, Only a whole result",
    "java.io.IOException, Declare it in throws",
    "java.util.Hashtable, Declare it as a List",
    "com.google.common.collect.ImmutableListMultimap, Declare it as a Map",
    "java.sql.Timestamp, Use a type of java.time",
    "java.net.URL, Use a URI",
    "java.lang.StringBuilder, Use a String",
    "java.util.concurrent.atomic.AtomicLong, Use a primitive",
    "java.util.regex.Pattern, Or give it a codec",
    "org.slf4j.Logger, make this type sealed"
  })
  void theAdviceFitsTheType(Class<?> type, String advice) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Peer.of(type))
        .withMessageStartingWith(type.getName() + " cannot be sent. ")
        .withMessageContaining(advice);
  }

  record Two<A, B>(A first, B second) {}

  record Doubling<T>(Doubling<Two<T, T>> next, Doubling<List<T>> other) {}

  @Test
  void aTypeThatGrowsWithoutEndIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Peer.of(new TypeToken<Doubling<String>>() {}))
        .withMessageEndingWith("its type arguments are too many, or grow without end.");
  }

  sealed interface Twins {
    interface A {
      record Same() implements Twins {}
    }

    interface B {
      record Same() implements Twins {}
    }
  }

  @Test
  void subtypesNeedDistinctSimpleNames() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Peer.of(Twins.class))
        .withMessageContainingAll("$A$Same", "$B$Same", "known by their simple names. Rename one.");
  }

  static final class NeedsArgument implements Writable {
    NeedsArgument(int unused) {}

    @Override
    public void write(DataOutput out) {}

    @Override
    public void readFields(DataInput in) {}
  }

  @Test
  void aWritableMustBeReadable() {
    assertRefused(
        NeedsArgument.class,
        NeedsArgument.class.getName()
            + " cannot be read, because it has no no-argument constructor."
            + " Add one, or register a factory with WritableFactories.");
  }
}
