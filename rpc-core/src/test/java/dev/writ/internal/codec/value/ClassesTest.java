package dev.writ.internal.codec.value;

import static java.util.Collections.nCopies;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.common.reflect.TypeToken;
import dev.writ.internal.codec.fields.Structure;
import dev.writ.internal.codec.value.Samples.Color;
import dev.writ.internal.codec.value.Samples.Primitives;
import dev.writ.io.Codec;
import dev.writ.io.DataInputBuffer;
import dev.writ.io.DataOutputBuffer;
import dev.writ.rpc.Added;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Date;
import java.util.EventObject;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Classes that are no records. The tests are compiled without the names of parameters. */
@SuppressWarnings({"UnusedVariable", "UnusedMethod", "FieldCanBeLocal"}) // Writ is their user.
class ClassesTest {
  /** Checks the composed handles, and the slower way that a changed layout takes. */
  static void assertArrives(Object value) throws Throwable {
    assertThat(Peer.of(value.getClass()).echo(value)).usingRecursiveComparison().isEqualTo(value);
    Structure structure = Structure.of(value.getClass());
    Object[] values = structure.properties().stream().map(each -> each.get(value)).toArray();
    assertThat(structure.create(values, new BitSet())).usingRecursiveComparison().isEqualTo(value);
  }

  static void assertRefused(Class<?> type, String reason) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Peer.of(type))
        .withMessageStartingWith(type.getName() + " cannot be sent. " + reason);
  }

  static class Fields {
    boolean z;
    byte b;
    short s;
    char c;
    int i = 7;
    long l;
    float f;
    double d;

    public void setD(double d) {
      this.d = d + 0; // More than a store, so that all the setters are called.
    }

    public void setZ(boolean z) {
      this.z = z;
    }

    public void setC(char c) {
      this.c = c;
    }

    public Fields setF(float f) {
      this.f = f;
      return this;
    }
  }

  @Test
  void aClassAndARecordWithTheSameFieldsAreOneOnTheWire() throws Throwable {
    Peer records = Peer.of(Primitives.class);
    Peer beans = Peer.of(Fields.class);
    Random random = new Random(3);
    for (int round = 0; round < 200; round++) {
      long bits = round < 2 ? round * Long.MIN_VALUE : random.nextLong();
      Primitives record =
          new Primitives(
              bits < 0,
              (byte) bits,
              (short) bits,
              (char) bits,
              (int) bits,
              bits,
              Float.intBitsToFloat((int) (bits >> 32)),
              Double.longBitsToDouble(bits));
      Object bean = records.send(record, beans);
      assertThat(beans.write(bean)).isEqualTo(records.write(record));
      assertThat(beans.send(bean, records)).isEqualTo(record);
    }
  }

  abstract static class Entity<K> {
    private final K id;
    int version;

    Entity(K id) {
      this.id = requireNonNull(id);
    }
  }

  abstract static class Owned<V> extends Entity<Long> {
    List<V> owners;

    Owned(Long id) {
      super(id);
    }
  }

  static final class Account extends Owned<String> {
    private final Long number;

    Account(Long number, Long id) {
      super(requireNonNull(id));
      this.number = number;
    }
  }

  @Test
  void inheritedAndGenericFieldsArrive() throws Throwable {
    Account account = new Account(1L, 2L);
    account.version = 3;
    account.owners = List.of("Ada");
    assertArrives(account);
    record Flat(Long id, int version, List<String> owners, Long number) {}
    assertThat(Peer.of(Account.class).send(account, Peer.of(Flat.class)))
        .isEqualTo(new Flat(2L, 3, List.of("Ada"), 1L));
  }

  static final class Crossed {
    private final String first;
    private final String last;
    private final double weight;
    private final long height;

    private Crossed(String a, long b, double c, String d) {
      switch (a.length()) {
        case 0, 1 -> throw new IllegalArgumentException("too short");
        case 2, 3, 4 -> {}
        default -> requireNonNull(d);
      }
      last = a;
      height = b;
      weight = c;
      first = d;
    }
  }

  @Test
  void parametersAreMatchedByWhatTheConstructorDoesAndItsChecksApply() throws Throwable {
    assertArrives(new Crossed("Lovelace", 165, 55.5, "Ada"));
    record Unchecked(String first, String last, double weight, long height) {}
    assertThatIOException()
        .isThrownBy(
            () ->
                Peer.of(Unchecked.class).send(new Unchecked("", "", 0, 0), Peer.of(Crossed.class)))
        .withMessageEndingWith("cannot be created: java.lang.IllegalArgumentException: too short");
  }

  @SuppressWarnings("JavaUtilDate")
  static final class Defensive {
    private final List<Fields> items;
    private final byte[] bytes;
    private final Date date;
    private final String name;
    private final transient String upper;
    private String note;

    Defensive(List<Fields> items, byte[] bytes, Date date, String name, String note) {
      this.items = items == null ? List.of() : items.stream().toList();
      this.bytes = Arrays.copyOf(bytes, bytes.length);
      this.date = new Date(date.getTime());
      this.name = name.strip();
      this.upper = name.toUpperCase(Locale.ROOT);
      keep(note);
    }

    private void keep(String text) {
      note = text;
    }
  }

  @Test
  @SuppressWarnings("JavaUtilDate")
  void aConstructorKeepsItsCopiesAndWorksOutTransientFields() throws Throwable {
    Defensive sent = new Defensive(List.of(new Fields()), new byte[] {1}, new Date(5), "a", "n");
    assertArrives(sent);
    assertThat(((Defensive) Peer.of(Defensive.class).echo(sent)).items).isUnmodifiable();
  }

  static class Filter {
    private long changes;
    private String pattern;
    private String secret;
    private List<String> tags = new ArrayList<>(List.of("default"));
    private transient Pattern compiled;

    public void setPattern(String pattern) {
      compiled = Pattern.compile(pattern);
      this.pattern = pattern;
      changes++;
    }

    public void setSecret(String plain) {
      secret = "hash of " + plain;
    }

    public void setTags(List<String> more) {
      tags.addAll(more);
    }
  }

  @Test
  void settersRunButChangeNothingThatWasSent() throws Throwable {
    assertArrives(new Filter()); // Though its setter refuses null.
    Filter filter = new Filter();
    filter.setPattern("a+");
    filter.setSecret("s");
    Filter arrived = (Filter) Peer.of(Filter.class).echo(filter);
    assertThat(arrived).usingRecursiveComparison().ignoringFields("compiled").isEqualTo(filter);
    assertThat(arrived.compiled.pattern()).isEqualTo("a+");

    filter.pattern = "(";
    assertThatIOException()
        .isThrownBy(() -> Peer.of(Filter.class).echo(filter))
        .withMessageContaining("PatternSyntaxException");
  }

  static final class Trimmed {
    private final String text;

    Trimmed(String text) {
      this.text = text.strip();
    }
  }

  @Test
  void aNormalFormAndAConstantPassOnlyIfTheyAreWhatWasSent() {
    record Text(String text) {}
    assertThatIOException()
        .isThrownBy(() -> Peer.of(Text.class).send(new Text(" a"), Peer.of(Trimmed.class)))
        .withMessageEndingWith("its constructor gave the field text another value than was sent");
    record Other(String kind, Color color) {}
    assertThatIOException()
        .isThrownBy(() -> Peer.of(Other.class).send(new Other(null, null), Peer.of(Labelled.class)))
        .withMessageContaining("the field kind another value");
  }

  static final class Labelled {
    final String kind = "labelled";
    final Color color = Color.GREEN;
  }

  static class Grown {
    public void setName(String name) {
      this.name = name;
    }

    String name;
    @Added int retries = 3;
    @Added List<String> tags;
    Optional<String> note;
  }

  @Test
  void anAbsentFieldKeepsItsOwnDefaultOrGetsAnEmptyOne() throws IOException {
    record Old(String name) {}
    Grown grown = (Grown) Peer.of(Old.class).send(new Old("a"), Peer.of(Grown.class));
    assertThat(List.of(grown.name, grown.retries, grown.tags, grown.note))
        .containsExactly("a", 3, List.of(), Optional.empty());
  }

  @Test
  void aSubclassIsNeverCutDown() {
    class Tagged extends Fields {
      String tag;
    }
    assertThatIOException()
        .isThrownBy(() -> Peer.of(new TypeToken<List<Fields>>() {}).write(List.of(new Tagged())))
        .withMessageContaining("Tagged would arrive as the declared " + Fields.class.getName());
  }

  abstract static sealed class Payment {
    long cents;
  }

  static final class Card extends Payment {
    String number;
    Payment fallback;
  }

  static final class Cash extends Payment {}

  @Test
  void theSubclassesOfASealedClassArriveAsThemselves() throws IOException {
    Card card = new Card();
    card.cents = 5;
    card.fallback = new Cash();
    assertThat(Peer.of(Payment.class).echo(card))
        .usingRecursiveComparison()
        .withStrictTypeChecking()
        .isEqualTo(card);
    card.fallback = card;
    assertThatIOException()
        .isThrownBy(() -> Peer.of(Payment.class).write(card))
        .withMessageContaining("contains itself");
  }

  @Test
  void aDerivedCodecWritesAndOrdersTheFields() throws IOException {
    Codec<Crossed> codec = Codec.of(Crossed.class);
    Crossed ada = new Crossed("Lovelace", 165, 55.5, "Ada");
    DataOutputBuffer out = new DataOutputBuffer();
    codec.write(ada, out);
    assertThat(codec.read(new DataInputBuffer(out.toByteArray())))
        .usingRecursiveComparison()
        .isEqualTo(ada);
    assertThat(codec.comparator().compare(ada, new Crossed("Babbage", 0, 0, "Charles")))
        .isNegative();
  }

  static class Buffered {
    final int id;
    final transient byte[] scratch = new byte[1 << 16];

    Buffered(int id) {
      this.id = id;
    }
  }

  static class Sharing {
    static final byte[] TABLE = new byte[1 << 16];
    static int made;
    transient byte[] table = TABLE;

    Sharing() {
      made++;
    }
  }

  @Test
  void whatAConstructorAllocatesCountsInTheBudget() throws IOException {
    Peer buffers = Peer.of(new TypeToken<List<Buffered>>() {});
    assertThat(buffers.chargeFor(nCopies(20, new Buffered(1)))).isBetween(19L << 16, 21L << 16);

    Peer sharing = Peer.of(new TypeToken<List<Sharing>>() {});
    assertThat(Sharing.made).as("instances made by binding").isZero();
    assertThat(sharing.chargeFor(nCopies(500, new Sharing()))).isLessThan(1 << 16);
  }

  static class Padded {
    int id;
    @Added byte[] padding = new byte[1 << 16];
  }

  @Test
  void theDefaultOfAnAbsentFieldCountsInTheBudget() throws IOException {
    record Old(int id) {}
    Peer old = Peer.of(new TypeToken<List<Old>>() {});
    Peer padded = Peer.of(new TypeToken<List<Padded>>() {});
    assertThat(old.chargeFor(nCopies(20, new Old(1)), padded)).isBetween(19L << 16, 21L << 16);
  }

  static final class Stamped {
    final long created = System.nanoTime();
  }

  static final class Celsius {
    final double degrees;

    Celsius(double fahrenheit) {
      degrees = (fahrenheit - 32) / 1.8;
    }
  }

  static final class Sorted {
    final int low;
    final int high;

    Sorted(int a, int b) {
      low = a < b ? a : b;
      high = a < b ? b : a;
    }
  }

  @SuppressWarnings("ClassCanBeStatic")
  final class Inner {}

  @SuppressWarnings("HidingField")
  static final class Hiding extends Fields {
    int i;
  }

  @SuppressWarnings("serial")
  static final class Event extends EventObject {
    Event() {
      super("");
    }
  }

  @SuppressWarnings("serial")
  static final class Packed implements Serializable {
    transient int[] content;

    private void writeObject(ObjectOutputStream out) {}
  }

  @Test
  void stateThatCannotBeRestoredWithoutGuessingIsRefusedAtOnce() {
    assertRefused(Stamped.class, "No constructor takes its final field created.");
    assertRefused(Celsius.class, "None of its constructors just stores each parameter in a field.");
    assertRefused(Sorted.class, "None of its constructors just stores each parameter in a field.");
    assertRefused(Inner.class, "It is an inner class");
    assertRefused(Hiding.class, "It has two fields named i");
    assertRefused(Event.class, "It inherits state from java.util.EventObject");
    assertRefused(Packed.class, "Its own serialization code may be what saves its transient field");
  }
}
