package dev.writ.internal.codec.value;

import dev.writ.internal.codec.classes.Supertypes;
import java.io.File;
import java.io.InputStream;
import java.io.Reader;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Calendar;
import java.util.Collection;
import java.util.Date;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.locks.Lock;
import java.util.function.Predicate;
import java.util.stream.BaseStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why a class that has no built-in encoding is not sent by its fields either, and what to do.
 *
 * @param codecHelps whether a codec would be a sound way out
 */
record Advice(Predicate<Class<?>> fits, String text, boolean codecHelps) {
  /** The first that fits applies. */
  private static final List<Advice> ALL =
      List.of(
          new Advice(
              type -> type == Object.class,
              "It could be anything. Declare the real type, or a sealed interface of those that occur.",
              false),
          new Advice(
              isAny(File.class, Path.class),
              "It names a file on one machine. Send the content, or the path as a String.",
              false),
          new Advice(
              isAny(Future.class, CompletionStage.class, Flow.Publisher.class),
              "Only a whole result can be a CompletableFuture or CompletionStage, and only a whole"
                  + " parameter or result a Flow.Publisher.",
              false),
          new Advice(
              isAny(InputStream.class),
              "Only a whole parameter or result can be a stream of bytes, declared as InputStream"
                  + " itself. Move it there, or send its content as a byte[].",
              false),
          new Advice(
              isAny(Reader.class, BaseStream.class, Iterator.class),
              "It can be read only once, and only here. Send its content as an array or a List, or"
                  + " declare a whole parameter or result as a Flow.Publisher.",
              false),
          new Advice(
              isAny(
                  AutoCloseable.class,
                  Thread.class,
                  Process.class,
                  Executor.class,
                  BlockingQueue.class,
                  Lock.class,
                  Class.class,
                  ClassLoader.class,
                  InstantSource.class),
              "It is a handle to something in one process. Send the data that it stands for, or in"
                  + " a class mark the field transient.",
              false),
          new Advice(
              isAny(Throwable.class),
              "An exception travels only when it is thrown. Declare it in throws, or send its data.",
              false),
          new Advice(
              isAny(Collection.class, Map.class), "Declare it as a List, a Set or a Map.", false),
          new Advice(
              type -> type.getName().matches(".*google.common.collect.*(Multimap|Table)"),
              "Declare it as a Map that holds Lists, Sets or Maps.",
              true),
          new Advice(
              isAny(Date.class, Calendar.class, TimeZone.class),
              "Use a type of java.time, such as Instant, LocalDate, ZonedDateTime or ZoneId.",
              true),
          new Advice(isAny(URL.class), "Use a URI.", true),
          ofJdk(CharSequence.class, "Use a String."),
          ofJdk(Number.class, "Use a primitive, its box, a BigInteger or a BigDecimal."),
          new Advice(
              Advice::isMessage,
              "Declare the class that protoc generated for protobuf's full runtime.",
              true),
          new Advice(
              Supertypes::isOfJdk,
              "Writ has no encoding for this type of the JDK. Put its data into a record.",
              true),
          new Advice(
              type -> Modifier.isAbstract(type.getModifiers()),
              "The receiver cannot know which class to create. Declare that class, or make this"
                  + " type sealed.",
              true));

  /** Null if the class may be sent by its fields. */
  static @Nullable Advice against(Class<?> type) {
    return ALL.stream().filter(advice -> advice.fits.test(type)).findFirst().orElse(null);
  }

  private static Predicate<Class<?>> isAny(Class<?>... parents) {
    return type -> Stream.of(parents).anyMatch(parent -> parent.isAssignableFrom(type));
  }

  private static Advice ofJdk(Class<?> parent, String text) {
    return new Advice(isAny(parent).and(Supertypes::isOfJdk), text, true);
  }

  private static boolean isMessage(Class<?> type) {
    return Supertypes.named("com.google.protobuf.MessageLite", type) != null;
  }
}
