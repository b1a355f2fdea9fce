package dev.writ.internal.codec.value;

import static dev.writ.internal.codec.value.ClassesTest.assertArrives;
import static dev.writ.internal.codec.value.ClassesTest.assertRefused;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.writ.io.Codec;
import dev.writ.rpc.Added;
import dev.writ.rpc.UseCodec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.Externalizable;
import java.io.IOException;
import java.io.ObjectInput;
import java.io.ObjectOutput;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Classes whose own code could make them arrive as something else. */
@SuppressWarnings({"UnusedVariable", "UnusedMethod", "serial"}) // Writ is their user.
class ExactClassesTest {
  private static final String NO_CONSTRUCTOR = "None of its constructors just stores";

  static class Plugin {
    String label;

    Plugin() {}

    Plugin(String name) throws ClassNotFoundException {
      label = Class.forName(name).getSimpleName();
    }
  }

  static final class Quoted {
    final String text;

    Quoted(String text) {
      this.text = quote(text);
    }

    static String quote(String text) {
      return "'".concat(text);
    }
  }

  static final class Roles {
    final Set<String> names;

    Roles(Set<String> names) {
      this.names = names.stream().map(name -> "ROLE_" + name).collect(toSet());
    }
  }

  static final class Checked {
    final long count;

    Checked(long count) {
      this.count = positive(count, "count");
    }

    static long positive(long number, String name) {
      if (number <= 0) {
        throw new IllegalArgumentException(name + " is " + number);
      }
      return number;
    }
  }

  @Test
  void aConstructorThatMakesSomethingElseOfAParameterIsNeverCalled() throws Throwable {
    assertArrives(new Plugin("java.lang.String"));
    assertRefused(Quoted.class, NO_CONSTRUCTOR);
    assertRefused(Roles.class, NO_CONSTRUCTOR);
    assertArrives(new Checked(1));
  }

  static final class Trail {
    final List<String> steps;

    Trail(List<String> steps) {
      this.steps = steps;
      this.steps.add("end");
    }
  }

  static final class Doubled {
    final int[] numbers;

    Doubled(int[] numbers) {
      numbers[0] *= 2;
      this.numbers = numbers;
    }
  }

  static class Reversed {
    List<String> steps;

    public void setSteps(List<String> steps) {
      Collections.reverse(steps);
      this.steps = steps;
    }
  }

  @Test
  void codeThatChangesItsArgumentInPlaceIsNeverCalled() throws Throwable {
    assertRefused(Trail.class, NO_CONSTRUCTOR);
    assertRefused(Doubled.class, NO_CONSTRUCTOR);
    Reversed reversed = new Reversed();
    reversed.setSteps(new ArrayList<>(List.of("a", "b")));
    assertThat(((Reversed) Peer.of(Reversed.class).echo(reversed)).steps).containsExactly("b", "a");
  }

  static final class Entity {
    long id;
    String note;

    @Override
    public boolean equals(Object other) {
      return other instanceof Entity entity && entity.id == id;
    }

    @Override
    public int hashCode() {
      return Long.hashCode(id);
    }
  }

  static class Altering {
    Map<String, Long> cents;
    Set<String> roles;
    Entity entity;

    public void setCents(Map<String, Long> net) {
      cents = new HashMap<>();
      net.forEach((key, value) -> cents.put(key, value * 2));
    }

    public void setRoles(Set<String> names) {
      roles = names.stream().map(name -> "ROLE_" + name).collect(toSet());
    }

    public void setEntity(Entity other) {
      entity = new Entity();
      entity.id = other.id;
    }
  }

  static final class Reordering {
    final Set<String> names;
    final Map<String, Integer> sizes;

    Reordering(Set<String> names, Map<String, Integer> sizes) {
      this.names = new TreeSet<>(names);
      this.sizes = new TreeMap<>(sizes);
    }
  }

  static final class Filled {
    final List<String> names = new ArrayList<>();
    final Map<String, Integer> sizes = new HashMap<>();

    Filled(Map<String, Integer> sizes, List<String> names) {
      this.names.addAll(names);
      this.sizes.putAll(sizes);
    }
  }

  @Test
  void aConstructorMayFillItsOwnContainers() throws Throwable {
    assertArrives(new Filled(Map.of("a", 1), List.of("b")));
  }

  @Test
  void aCopyIsComparedByAllItsContent() throws IOException {
    Altering sent = new Altering();
    sent.setCents(Map.of("a", 1L));
    sent.setRoles(Set.of("a"));
    sent.entity = new Entity();
    sent.entity.note = "kept";
    Altering arrived = (Altering) Peer.of(Altering.class).echo(sent);
    assertThat(List.of(arrived.cents, arrived.roles, String.valueOf(arrived.entity.note)))
        .containsExactly(Map.of("a", 2L), Set.of("ROLE_a"), "kept");

    record Unsorted(Set<String> names, Map<String, Integer> sizes) {}
    Map<String, Integer> sizes = new TreeMap<>(Comparator.reverseOrder());
    sizes.putAll(Map.of("a", 1, "b", 2));
    Unsorted unsorted = new Unsorted(sizes.keySet(), sizes);
    Reordering sorted =
        (Reordering) Peer.of(Unsorted.class).send(unsorted, Peer.of(Reordering.class));
    assertThat(new Unsorted(sorted.names, sorted.sizes)).isEqualTo(unsorted);
  }

  abstract static class Amount {
    final long cents;

    Amount(long cents) {
      this.cents = cents;
    }
  }

  static final class Euros extends Amount {
    static final Euros INSTANCE = new Euros(0);

    private Euros(long cents) {
      super(cents);
    }
  }

  static final class Registry {
    static final Registry INSTANCE = new Registry();
    static final List<String> NAMES = new ArrayList<>();

    private Registry() {}
  }

  @Test
  void aSingletonStandsOnlyForItself() throws IOException {
    assertThat(Peer.of(Euros.class).echo(Euros.INSTANCE)).isSameAs(Euros.INSTANCE);
    assertThatIOException()
        .isThrownBy(() -> Peer.of(Euros.class).write(new Euros(5)))
        .withMessageContaining("would arrive as the constant INSTANCE");
    assertRefused(Registry.class, "It has one instance in each process, whose field NAMES");
  }

  static class Delegating {
    int number;
    transient int twice;

    Delegating() {
      this(1);
    }

    Delegating(int number) {
      this.number = number;
      twice = 2 * number;
    }

    public void setNumber(int number) {
      this.number = number;
    }
  }

  static class Deriving {
    int number;
    final transient int twice;

    Deriving() {
      twice = 0;
    }

    Deriving(int number) {
      this.number = number;
      twice = 2 * number;
    }

    public void setNumber(int number) {
      this.number = number;
    }
  }

  @Test
  void aDerivedFieldIsWorkedOutFromWhatWasSent() throws Throwable {
    assertArrives(new Delegating(5));
    assertArrives(new Deriving(5));
  }

  static class Options {
    String name;
    @Added int retries = 3;

    Options() {}

    Options(String name, int retries) {
      this.name = name;
      this.retries = retries;
    }
  }

  @Test
  void anAbsentFieldKeepsItsDefaultThoughTheConstructorTakesIt() throws IOException {
    record Old(String name) {}
    assertThat(Peer.of(Old.class).send(new Old("a"), Peer.of(Options.class)))
        .usingRecursiveComparison()
        .isEqualTo(new Options("a", 3));
  }

  static final class Status {
    static final Status OPEN = new Status("open");
    final String name;

    private Status(String name) {
      this.name = name;
    }
  }

  static final class Resolved implements Serializable {
    private Object readResolve() {
      return this;
    }
  }

  static class Base {
    transient int[] data;
  }

  static final class External extends Base implements Externalizable {
    public External() {}

    @Override
    public void writeExternal(ObjectOutput out) {}

    @Override
    public void readExternal(ObjectInput in) {}
  }

  static final class Cart {
    final List<String> lines = new ArrayList<>();
  }

  @Test
  void aClassThatIsMoreThanItsFieldsIsRefusedWithAdviceThatLosesNothing() {
    assertRefused(Status.class, "A copy would equal none of its constants.");
    assertRefused(Resolved.class, "Its readResolve would replace the copy");
    assertRefused(External.class, "Its own serialization code may be what saves");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Peer.of(Cart.class))
        .withMessageContaining("drop the word final")
        .withMessageNotContaining("transient");
  }

  @UseCodec(BlobCodec.class)
  static final class Blob {
    transient int content;
  }

  static final class BlobCodec implements Codec<Blob> {
    @Override
    public void write(Blob blob, DataOutput out) throws IOException {
      out.writeInt(blob.content);
    }

    @Override
    public Blob read(DataInput in) throws IOException {
      Blob blob = new Blob();
      blob.content = in.readInt();
      return blob;
    }
  }

  @Test
  void noCodecIsDerivedThatWouldLoseWhatTheClassesOwnSaves() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Codec.of(Blob.class))
        .withMessageContaining("only its @UseCodec may save its transient fields");
  }
}
