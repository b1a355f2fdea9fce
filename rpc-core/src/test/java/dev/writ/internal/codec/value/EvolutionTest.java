package dev.writ.internal.codec.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.google.common.reflect.TypeToken;
import dev.writ.internal.codec.value.Samples.Everything;
import dev.writ.internal.codec.value.Samples.Node;
import dev.writ.io.BytesWritable;
import dev.writ.io.Codec;
import dev.writ.io.Text;
import dev.writ.rpc.Added;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class EvolutionTest {
  record User(String name, int age) {}

  private static final User ADA = new User("Ada", 36);

  private static Object send(Object value, Class<?> received) throws IOException {
    return Peer.of(value.getClass()).send(value, Peer.of(received));
  }

  @Test
  void neitherTheClassNameNorTheOrderOfComponentsMatters() throws IOException {
    record Renamed(String name, int age) {}
    record Reordered(int age, String name) {}
    assertThat(send(ADA, Renamed.class)).isEqualTo(new Renamed("Ada", 36));
    assertThat(send(ADA, Reordered.class)).isEqualTo(new Reordered(36, "Ada"));
  }

  @Test
  void unknownComponentsOfEveryKindAreSkipped() throws IOException {
    record Rich(String name, Everything extra, Node coded, int age) {}
    Peer sender = Peer.withCodec(Rich.class, Node.class, new NodeCodec());
    Rich rich = new Rich("Ada", Samples.everything(), Samples.chain(1), 36);
    assertThat(sender.send(rich, Peer.of(User.class))).isEqualTo(ADA);
  }

  private static final class NodeCodec implements Codec<Node> {
    @Override
    public void write(Node value, DataOutput out) throws IOException {
      out.writeInt(value.value());
    }

    @Override
    public Node read(DataInput in) throws IOException {
      return new Node(in.readInt(), null);
    }
  }

  @Test
  void addedComponentsAreZeroEmptyOrNull() throws IOException {
    @SuppressWarnings("ArrayRecordComponent")
    record Grown(
        String name,
        Optional<String> email,
        @Added long id,
        @Added boolean admin,
        @Added List<String> tags,
        @Added Set<String> roles,
        @Added Map<String, String> labels,
        @Added int[] scores,
        @Added String note,
        @Added Integer rank) {}
    assertThat(send(ADA, Grown.class))
        .usingRecursiveComparison()
        .isEqualTo(
            new Grown(
                "Ada",
                Optional.empty(),
                0,
                false,
                List.of(),
                Set.of(),
                Map.of(),
                new int[0],
                null,
                null));
  }

  @Test
  void aRenamedComponentIsNoSilentZero() throws IOException {
    record Person(String name, int years) {}
    assertThatIOException()
        .isThrownBy(() -> send(ADA, Person.class))
        .withMessage(
            "The receiver's record Person needs the component years, but the sender's record User"
                + " has only (name, age). If it is new, make it an Optional or mark it @Added.");
    assertThat(Peer.of(User.class).send(null, Peer.of(Person.class))).isNull();
  }

  @Test
  void aChangedTypeFailsOnlyTheValuesThatCarryIt() throws IOException {
    record Person(String name, String age) {}
    Peer sender = Peer.of(new TypeToken<List<User>>() {});
    Peer receiver = Peer.of(new TypeToken<List<Person>>() {});
    assertThat(sender.send(List.of(), receiver)).isEqualTo(List.of());
    assertThatIOException()
        .isThrownBy(() -> sender.send(List.of(ADA), receiver))
        .withMessage("The type of Person.age is int at the sender, but String at the receiver");
  }

  @Test
  void boxesArraysAndWritablesChangeTypeToo() {
    assertThatIOException()
        .isThrownBy(() -> send(1, char.class))
        .withMessage("The type of the value is Integer at the sender, but char at the receiver");
    assertThatIOException()
        .isThrownBy(() -> send(new int[] {1}, boolean[].class))
        .withMessageEndingWith("int at the sender, but boolean at the receiver");
    assertThatIOException()
        .isThrownBy(() -> send(new Text("a"), BytesWritable.class))
        .withMessageContainingAll("io.Text at the sender", "io.BytesWritable at the receiver");
  }

  enum Old {
    LOW,
    HIGH
  }

  enum New {
    EXTREME,
    HIGH,
    LOW
  }

  @Test
  void constantsAreMatchedByName() throws IOException {
    assertThat(send(Old.LOW, New.class)).isEqualTo(New.LOW);
    assertThat(send(New.LOW, Old.class)).isEqualTo(Old.LOW);
    assertThatIOException()
        .isThrownBy(() -> send(New.EXTREME, Old.class))
        .withMessage(
            "The sender's enum New has EXTREME, but the receiver's enum Old has only (LOW, HIGH)");
  }

  sealed interface Before {
    record Put(String key) implements Before {}

    record Batch(List<Before> steps) implements Before {}
  }

  sealed interface After {
    record Clear() implements After {}

    record Batch(List<After> steps) implements After {}

    record Put(String key, Optional<Long> ttl) implements After {}
  }

  @Test
  void subtypesAreMatchedBySimpleName() throws IOException {
    Peer before = Peer.of(Before.class);
    Peer after = Peer.of(After.class);
    Before old = new Before.Batch(List.of(new Before.Put("k")));
    After young = new After.Batch(List.of(new After.Put("k", Optional.empty())));
    assertThat(before.send(old, after)).isEqualTo(young);
    assertThat(after.send(young, before)).isEqualTo(old);
    assertThatIOException()
        .isThrownBy(() -> after.send(new After.Clear(), before))
        .withMessage(
            "The sender's sealed After has Clear,"
                + " but the receiver's sealed Before has only (Batch, Put)");
  }

  @Test
  void recordsEvolveInsideEveryContainer() throws IOException {
    record Name(String name) {}
    Peer sender = Peer.of(new TypeToken<Map<User, Optional<Set<User>>[]>>() {});
    Peer receiver = Peer.of(new TypeToken<Map<Name, Optional<Set<Name>>[]>>() {});
    Object received =
        sender.send(Map.of(ADA, new Optional<?>[] {Optional.of(Set.of(ADA))}), receiver);
    assertThat((Object[]) ((Map<?, ?>) received).get(new Name("Ada")))
        .containsExactly(Optional.of(Set.of(new Name("Ada"))));
  }

  @Test
  void keysThatBecomeEqualAreNotDroppedInSilence() {
    record Name(String name) {}
    Peer sender = Peer.of(new TypeToken<Map<User, String>>() {});
    Peer receiver = Peer.of(new TypeToken<Map<Name, String>>() {});
    assertThatIOException()
        .isThrownBy(() -> sender.send(Map.of(ADA, "a", new User("Ada", 1), "b"), receiver))
        .withMessage("Of the keys of the value, 2 were sent, but only 1 differ at the receiver");
  }
}
