package dev.writ.tests;

import static dev.writ.tests.Wire.NATIVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Throwables;
import com.google.common.reflect.Reflection;
import dev.writ.rpc.Status;
import java.io.InterruptedIOException;
import java.math.BigDecimal;
import java.net.HttpRetryException;
import java.net.URISyntaxException;
import java.nio.charset.MalformedInputException;
import java.nio.charset.UnmappableCharacterException;
import java.nio.charset.UnsupportedCharsetException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.text.ParseException;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.time.format.DateTimeParseException;
import java.util.Collection;
import java.util.List;
import java.util.MissingFormatArgumentException;
import java.util.MissingResourceException;
import java.util.OptionalInt;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A declared exception's fields arrive with it, and none is made up. */
class ExceptionFieldsTest {
  @RegisterExtension final Loopback rpc = new Loopback();

  static class Declined extends Exception {
    final boolean retryable;
    final Status status;

    Declined(String message) {
      this(message, true, Status.UNAVAILABLE);
    }

    Declined(String message, boolean retryable, Status status) {
      super(message);
      this.retryable = retryable;
      this.status = status;
    }
  }

  static final class Late extends Declined {
    final Path file = Path.of("/a/b");
    final LocalDate day = LocalDate.of(2020, 1, 1);
    final BigDecimal fee = new BigDecimal("1.50");

    Late() {
      super("late", false, null);
    }

    @Override
    public String getMessage() {
      return super.getMessage() + " " + file.getFileName() + " " + day.getYear();
    }
  }

  static final class Duplicate extends SQLException {
    final long key;

    Duplicate(long key) {
      super("duplicate", "23505", 7);
      this.key = key;
    }
  }

  static class Coded extends Exception {
    private int code = 1;

    int parentsCode() {
      return code;
    }
  }

  static final class Recoded extends Coded {
    int code = 2;
  }

  static final class Partial extends Exception {
    String fits = "x".repeat(16_340);
    String tooLong = "x".repeat(20_000);
    Object lock = "made up";
    transient int tries = 3;
    long numberThatComesLast = 5;

    Partial(String message) {
      super(message);
    }
  }

  interface Thrower {
    void run() throws Exception;
  }

  @SuppressWarnings("unchecked")
  private <T extends Throwable> T send(Wire wire, T thrown) {
    rpc.serverBuilder.serve(
        Thrower.class,
        Reflection.newProxy(
            Thrower.class,
            (proxy, method, arguments) -> {
              throw thrown;
            }));
    Thrower thrower = rpc.client().proxy(Thrower.class, wire.target(rpc.server().target()));
    Throwable arrived = catchThrowable(thrower::run);
    assertThat(arrived).isInstanceOf(thrown.getClass()).hasMessage(thrown.getMessage());
    return (T) arrived;
  }

  static Stream<Arguments> whole() {
    InterruptedIOException interrupted = new InterruptedIOException("stopped");
    interrupted.bytesTransferred = 9;
    return Stream.of(
            new Declined("card stolen", false, Status.CANCELLED),
            new Late(),
            new Duplicate(12),
            interrupted,
            new SQLIntegrityConstraintViolationException("duplicate", "23505", 7),
            new MalformedInputException(3),
            new UnmappableCharacterException(2),
            new UnsupportedCharsetException("x"),
            new PatternSyntaxException("Unclosed group", "(a", 2),
            new URISyntaxException("a b", "space", 1),
            new InvalidPathException("a", "nul", 1),
            new NoSuchFileException("/a", null, "why"),
            new ParseException("no date", 3),
            new DateTimeParseException("bad", "zz", 1),
            new MissingResourceException("none", "Texts", "title"),
            new HttpRetryException("moved", 301, "/b"))
        .flatMap(thrown -> Stream.of(Wire.values()).map(wire -> Arguments.of(wire, thrown)));
  }

  @ParameterizedTest
  @MethodSource("whole")
  void everyGetterAndFieldIsAsOnTheServer(Wire wire, Throwable thrown) throws Exception {
    Throwable arrived = send(wire, thrown);

    assertThat(arrived).isExactlyInstanceOf(thrown.getClass()).hasNoSuppressedExceptions();
    for (var getter : thrown.getClass().getMethods()) {
      if (getter.getName().startsWith("get") && getter.getDeclaringClass() != Throwable.class) {
        assertThat(getter.invoke(arrived)).as(getter.getName()).isEqualTo(getter.invoke(thrown));
      }
    }
    for (Class<?> type = thrown.getClass(); type != Exception.class; type = type.getSuperclass()) {
      for (var field : type.getDeclaredFields()) {
        if (field.trySetAccessible()) {
          assertThat(field.get(arrived)).as(field.getName()).isEqualTo(field.get(thrown));
        }
      }
    }
  }

  static class Line {
    String product = "tea";
    SortedSet<ZonedDateTime> deliveries = new TreeSet<>();
  }

  static final class OutOfStock extends Exception {
    final Collection<Line> lines = List.of(new Line());
    final OptionalInt left = OptionalInt.of(2);
    final BigDecimal vast = new BigDecimal("1E+2000000000");
    final Exception reason = new IllegalStateException("a secret");

    OutOfStock() {
      super("none left", new IllegalStateException("another secret"));
    }
  }

  @Test
  void beansAndContainersArriveButCausesDoNot() {
    OutOfStock thrown = new OutOfStock();
    thrown.lines.forEach(line -> line.deliveries.add(ZonedDateTime.parse("2027-01-04T10:00Z")));

    OutOfStock arrived = send(NATIVE, thrown);

    assertThat(arrived.lines).usingRecursiveComparison().isEqualTo(thrown.lines);
    assertThat(arrived.left).hasValue(2);
    assertThat(arrived.reason).isNull();
    assertThat(arrived.vast).isNull();
    assertThat(arrived.getSuppressed()[0]).hasMessageEndingWith("[vast]");
    assertThat(Throwables.getStackTraceAsString(arrived)).doesNotContain("secret");
  }

  @Test
  void aHiddenFieldKeepsItsOwnValue() {
    Recoded arrived = send(NATIVE, new Recoded());
    assertThat(arrived.code).isEqualTo(2);
    assertThat(arrived.parentsCode()).isEqualTo(1);
  }

  @Test
  void aFieldThatStayedBehindIsEmptyAndNamed() {
    Partial arrived = send(NATIVE, new Partial("some"));

    assertThat(arrived.numberThatComesLast).isEqualTo(5);
    assertThat(arrived.tooLong).isNull();
    assertThat(arrived.lock).isNull();
    assertThat(arrived.tries).isZero();
    assertThat(arrived.getSuppressed()[0]).hasMessageContainingAll("tooLong", "lock");
  }

  @Test
  void aJdkClassWithClosedFieldsIsStillCaughtAsItself() {
    assertThat(send(NATIVE, new MissingFormatArgumentException("s")).getSuppressed()).hasSize(1);
  }
}
