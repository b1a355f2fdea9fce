package dev.writ.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.writ.internal.call.SharedSettings;
import dev.writ.internal.protocol.ProtocolModel;
import dev.writ.internal.schema.Schema;
import dev.writ.io.Codec;
import dev.writ.io.Text;
import dev.writ.rpc.Added;
import dev.writ.rpc.AtMostOnce;
import dev.writ.rpc.Idempotent;
import dev.writ.rpc.Protocol;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProtocolCheckTest {
  @TempDir Path dir;

  enum Color {
    RED,
    GREEN
  }

  sealed interface Shape {}

  record Circle(double radius) implements Shape {}

  record Group(List<Shape> parts) implements Shape {}

  @SuppressWarnings("ArrayRecordComponent")
  record Page<T>(T[] items, Optional<String> next, @Added Integer total) {}

  @Protocol(name = "the \"shop\"\033", version = 2)
  interface Shop {
    @Idempotent
    CompletableFuture<Page<Shape>> shapes(Color color) throws IOException;

    @AtMostOnce
    void pay(BigInteger cents);

    Flow.Publisher<Page<Text>> tag(int[] ids, Flow.Publisher<Map<String, UUID>> tags);
  }

  private static final String SAVED =
      """
      protocol "the \\u0022shop\\u0022\\u001b" version 2 interface dev.writ.testkit.ProtocolCheckTest$Shop {
        @AtMostOnce void pay(BigInteger);
        @Idempotent Page shapes(Color) throws java.io.IOException;
        Stream<Page#2> tag(int[], Stream<Map<String, UUID>>);
      }

      codec BigInteger = java.math.BigInteger;

      record Circle {
        double radius;
      }

      enum Color {
        RED;
        GREEN;
      }

      record Group {
        List<Shape> parts;
      }

      record Page {
        Shape[] items;
        Optional<String> next;
        @Added Integer total;
      }

      record Page#2 {
        Text[] items;
        Optional<String> next;
        @Added Integer total;
      }

      sealed Shape {
        Circle;
        Group;
      }
      """;

  private static final ProtocolCheck SHOP =
      ProtocolCheck.of(Shop.class)
          .codec(
              BigInteger.class,
              new Codec<>() {
                @Override
                public void write(BigInteger value, DataOutput out) throws IOException {
                  out.writeUTF(value.toString());
                }

                @Override
                public BigInteger read(DataInput in) throws IOException {
                  return new BigInteger(in.readUTF());
                }
              });

  @Test
  void failsUntilADescriptionIsSaved() throws IOException {
    Path file = dir.resolve("new/Shop.writ");
    assertThatThrownBy(() -> SHOP.against(file))
        .isInstanceOf(AssertionError.class)
        .hasMessageEndingWith(
            "does not exist. Run the test once with -Dwrit.saveProtocols=true, and commit the file.");

    System.setProperty("writ.saveProtocols", "true");
    try {
      SHOP.against(file);
    } finally {
      System.clearProperty("writ.saveProtocols");
    }

    assertThat(file).content().isEqualTo(SAVED);
    assertThat(Schema.parse(SAVED)).hasToString(SAVED);
    SHOP.against(file);
  }

  @Test
  void aParameterThatTakesFewerValuesIsABreak() throws IOException {
    Schema loose = Schema.parse(SAVED.replace("pay(BigInteger)", "pay(Integer, List<String>)"));
    Schema strict = Schema.parse(SAVED.replace("pay(BigInteger)", "pay(int, Set<String>)"));
    assertThat(Breaks.between(loose, strict))
        .anyMatch(found -> found.endsWith("was Integer and is now int."))
        .anyMatch(found -> found.endsWith("was List<String> and is now Set<String>."));
    assertThat(Breaks.between(strict, loose)).isEmpty();
  }

  @Test
  void aFileSavedOnWindowsAndCommentedReadsTheSame() throws IOException {
    check("\uFEFF// Release 1.0 {\r\n" + SAVED.replace("\n", " \r\n"));
  }

  /** Each row turns today's description into that of an earlier release. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          @AtMostOnce void pay(BigInteger); | ''
          @Added Integer total;             | ''
          Optional<String> next;            | ''
          double radius;                    | double radius; Optional<String> label;
          GREEN;                            | ''
          RED;                              | ''
          Color                             | Colour
          @Idempotent                       | ''
          ProtocolCheckTest$Shop            | OldShop
          double radius;                    | float radius;
          double radius;                    | Integer radius;
          Integer total                     | int total
          List<Shape>                       | Set<Shape>
          int[]                             | short[]
          """)
  void allows(String now, String before) throws IOException {
    assertThat(SAVED).contains(now);
    check(SAVED.replace(now, before));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          version 2         | version 1           | version 1 and is now
          void pay(         | void settle(        | settle(BigInteger) is gone
          pay(BigInteger)   | pay()               | pay() is gone
          void pay          | int pay             | pay(BigInteger) now returns void.
          Stream<Page#2>    | Page#2              | is gone, or has other streams
          int[]             | long[]              | Parameter 1 of tag(long[], Stream<Map<String, UUID>>) was long[] and is now int[].
          String, UUID      | String, String      | was Map<String, String> and is now Map<String, UUID>.
          double radius;    | long radius;        | Circle.radius was long and is now double.
          double radius;    | ''                  | Circle.radius is new, and old peers do not send it. Make it an Optional or mark it @Added.
          double radius;    | double radius; int x; | Circle.x is gone, but old peers need it.
          Integer total     | Float total         | Page.total was Float and is now Integer.
          Text[]            | BytesWritable[]     | Page.items was Writable org.apache.hadoop.io.BytesWritable[]
          RED;              | RED; BLUE;          | Color.BLUE is gone, but old peers may send it.
          Circle;           | ''                  | Shape.Circle is new, and old clients cannot read it in a result.
          java.math.Big     | old.Big             | was codec old.BigInteger and is now codec java.math.BigInteger.
          @AtMostOnce       | @Idempotent         | was @Idempotent and is now @AtMostOnce, so a call that is sent again could run twice.
          """)
  void refuses(String now, String before, String complaint) {
    assertThatThrownBy(() -> check(SAVED.replace(now, before)))
        .isInstanceOf(AssertionError.class)
        .hasMessageStartingWith("Shop would break peers of the release in ")
        .hasMessageContaining(complaint);
  }

  enum Currency {
    GOLD
  }

  @Protocol(name = "bank")
  interface Bank {
    BigDecimal rate(Currency own, java.util.Currency real);
  }

  /** Released tools must be able to parse this, and released files may use any of these names. */
  @Test
  void aValueOfTheJdkIsDeclaredLikeAnyCodec() throws IOException {
    String saved =
        """
        protocol bank version 1 interface dev.writ.testkit.ProtocolCheckTest$Bank {
          BigDecimal rate(Currency, Currency#2);
        }

        codec BigDecimal = built-in.BigDecimal;

        enum Currency {
          GOLD;
        }

        codec Currency#2 = built-in.Currency;
        """;
    assertThat(Schema.of(new ProtocolModel(Bank.class, new SharedSettings().values())))
        .hasToString(saved);
    Path file = dir.resolve("Bank.writ");
    ProtocolCheck check = ProtocolCheck.of(Bank.class);
    check.against(Files.writeString(file, saved));
    check.against(Files.writeString(file, saved.replace("BigDecimal rate", "long rate")));

    Files.writeString(file, saved.replace("built-in.Big", "java.math.Big"));
    assertThatThrownBy(() -> check.against(file))
        .hasMessageContaining("was codec java.math.BigDecimal and is now BigDecimal.");
  }

  @Protocol(name = "painter")
  interface Painter {
    void paint(Circle circle);

    void paint(Group group);

    void paint(Color color);
  }

  @Test
  void anOverloadMustStillBeTheOneThatAnOldCallMeans() throws IOException {
    String saved =
        "protocol painter version 1 { void paint(Circle); } record Circle { double radius; }";
    Path file = Files.writeString(dir.resolve("Painter.writ"), saved);
    ProtocolCheck.of(Painter.class).against(file);

    Files.writeString(file, saved.replace("Circle", "Disc"));
    assertThatThrownBy(() -> ProtocolCheck.of(Painter.class).against(file))
        .hasMessageContaining(
            "A call of paint(Disc) could now mean any of [paint(Circle), paint(Group)].");
  }

  @Test
  void aDamagedFileIsRefusedWithItsLine() {
    assertThatThrownBy(() -> check(SAVED.replace("double radius", "real radius")))
        .isInstanceOf(IOException.class)
        .hasMessageEndingWith("Shop.writ, line 10: the type real is not declared");
    assertThatThrownBy(() -> check(SAVED.replace("int[]", "List<".repeat(100_000))))
        .hasMessageEndingWith("line 4: type arguments are nested too deep");
    for (int length = 0; length < SAVED.length() - 1; length++) {
      String cut = SAVED.substring(0, length);
      assertThatThrownBy(() -> Schema.parse(cut)).isInstanceOf(IOException.class);
    }
  }

  private void check(String saved) throws IOException {
    SHOP.against(Files.writeString(dir.resolve("Shop.writ"), saved));
  }
}
