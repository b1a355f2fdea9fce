package dev.writ.tests;

import static dev.writ.rpc.Outcome.NOT_EXECUTED;
import static dev.writ.tests.Expect.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.writ.io.IntWritable;
import dev.writ.io.Text;
import dev.writ.io.Writable;
import dev.writ.rpc.Added;
import dev.writ.rpc.Local;
import dev.writ.rpc.Protocol;
import dev.writ.rpc.Status;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What counts as a method of a protocol, and how two sides agree on it. */
class ProtocolTest {
  @RegisterExtension final Loopback rpc = new Loopback();

  interface Overloads {
    String of();

    String of(int value);

    String of(Integer value);

    String of(String value);

    String of(Point value);

    String of(Size value);

    String of(String first, String... others);
  }

  record Point(int x, int y) {}

  record Size(int x, int y) {}

  @Test
  void overloadsAndVarargsReachTheirOwnMethod() {
    Overloads served =
        (Overloads)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Overloads.class},
                (self, method, arguments) ->
                    Stream.of(method.getParameterTypes()).map(Class::getSimpleName).toList()
                        + "="
                        + Arrays.deepToString(arguments));
    Overloads proxy = rpc.connect(Overloads.class, served);

    assertThat(proxy.of()).isEqualTo("[]=null");
    assertThat(proxy.of(1)).isEqualTo("[int]=[1]");
    assertThat(proxy.of((Integer) null)).isEqualTo("[Integer]=[null]");
    assertThat(proxy.of("a")).isEqualTo("[String]=[a]");
    assertThat(proxy.of(new Point(1, 2))).isEqualTo("[Point]=[Point[x=1, y=2]]");
    assertThat(proxy.of(new Size(1, 2))).isEqualTo("[Size]=[Size[x=1, y=2]]");
    assertThat(proxy.of("a", "b", "c")).isEqualTo("[String, String[]]=[a, [b, c]]");
  }

  interface Store<K, V> {
    V get(K key);

    List<V> all(K[] keys);
  }

  interface Indexed<V> extends Store<String, V> {}

  interface Points extends Indexed<Point>, Supplier<Text> {
    @Override
    Point get(String key);

    <W extends Writable> W same(W value);
  }

  @Test
  void genericParentsGetTheirTypesFromTheProtocol() {
    Points points =
        rpc.connect(
            Points.class,
            new Points() {
              @Override
              public Point get(String key) {
                return new Point(key.length(), 0);
              }

              @Override
              public List<Point> all(String[] keys) {
                return Stream.of(keys).map(this::get).toList();
              }

              @Override
              public Text get() {
                return new Text("supplied");
              }

              @Override
              public <W extends Writable> W same(W value) {
                return value;
              }
            });
    Store<String, Point> asParent = points;

    assertThat(points.get("ab")).isEqualTo(new Point(2, 0));
    assertThat(asParent.get("abc")).isEqualTo(new Point(3, 0));
    assertThat(points.all(new String[] {"a"})).containsExactly(new Point(1, 0));
    assertThat(points.get()).isEqualTo(new Text("supplied"));
    assertThat(points.same(new IntWritable(4))).isEqualTo(new IntWritable(4));
  }

  interface Places extends Function<String, String>, Closeable {
    default String remote() {
      return Thread.currentThread().getName();
    }

    @Local
    default String local(File... unsendable) {
      return Thread.currentThread().getName() + unsendable.length + apply("!");
    }

    @Override
    String toString();

    static File ignored() {
      return new File("x");
    }
  }

  @Test
  void aProxyBehavesLikeTheObjectItself() throws IOException {
    AtomicBoolean closed = new AtomicBoolean();
    Places places =
        rpc.connect(
            Places.class,
            new Places() {
              @Override
              public String apply(String text) {
                return text + text;
              }

              @Override
              public void close() {
                closed.set(true);
              }
            });

    assertThat(places.remote()).startsWith("writ-handler");
    assertThat(places.local(Places.ignored())).isEqualTo(Thread.currentThread().getName() + "1!!");
    assertThat(places.andThen(String::length).apply("ab")).isEqualTo(4);
    assertThat(places).hasToString("Places at " + Rings.target(Wire.NATIVE, rpc.server()));
    assertThat(Set.of(places)).contains(places).doesNotContain(rpc.proxy(Places.class));

    places.close();
    assertFails(Status.CANCELLED, NOT_EXECUTED, () -> places.apply("a"))
        .hasMessageContaining("released");
    assertThat(rpc.proxy(Places.class).apply("a")).isEqualTo("aa");
    assertThat(closed).isFalse();
  }

  @Protocol(name = "counter", version = 1)
  interface CounterV1 {
    int next();
  }

  @Protocol(name = "counter")
  interface CounterV2 {
    long versionID = 2;

    int next();
  }

  @Protocol(name = "counter", version = 3)
  interface CounterV3 {
    int next();
  }

  @Test
  void onePortServesSeveralProtocolsAndVersionsMustMatch() {
    rpc.serverBuilder.serve(CounterV1.class, () -> 1).serve(CounterV2.class, () -> 2);

    assertThat(rpc.proxy(CounterV1.class).next()).isEqualTo(1);
    assertThat(rpc.proxy(CounterV2.class).next()).isEqualTo(2);
    assertFails(Status.UNIMPLEMENTED, NOT_EXECUTED, rpc.proxy(CounterV3.class)::next)
        .hasMessageContaining("does not serve counter version 3")
        .hasMessageContaining("counter version 1, counter version 2");
  }

  @Test
  void aProtocolCannotBeServedTwice() {
    rpc.serverBuilder.serve(CounterV1.class, () -> 1).serve(CounterV1.class, () -> 2);
    assertThatIllegalArgumentException()
        .isThrownBy(rpc::server)
        .withMessageStartingWith("counter version 1 is served twice");
  }

  @Protocol(name = "eraser")
  interface OldEraser {
    String erase(Point point);
  }

  @Protocol(name = "eraser")
  interface NewEraser extends OldEraser {
    String erase(Size size);
  }

  @Test
  void aNewOverloadNeverRunsAnOldOneThatLooksAlike() {
    rpc.serverBuilder.serve(OldEraser.class, point -> "erased");
    NewEraser eraser = rpc.proxy(NewEraser.class);

    assertFails(Status.UNIMPLEMENTED, NOT_EXECUTED, () -> eraser.erase(new Size(1, 2)));
    assertThat(eraser.erase(new Point(1, 2))).isEqualTo("erased");
  }

  enum OldColor {
    RED,
    GREEN
  }

  enum NewColor {
    BLUE,
    GREEN,
    RED
  }

  record OldUser(String name, int age) {}

  record NewUser(Optional<String> mail, int age, String name, @Added long visits) {}

  record RenamedUser(String fullName, int age) {}

  @Protocol(name = "users")
  interface OldUsers {
    OldUser older(OldUser user);

    OldColor paint(OldColor color);

    void rename(OldUser user);

    int count(int limit);
  }

  @Protocol(name = "users")
  interface NewUsers {
    CompletableFuture<NewUser> older(NewUser user);

    NewColor paint(NewColor color);

    void rename(RenamedUser user);

    int count(String limit);

    int count(int limit, int offset);
  }

  @Test
  void aChangeFailsOnlyTheCallsThatCarryIt() {
    rpc.serverBuilder.serve(
        OldUsers.class,
        new OldUsers() {
          @Override
          public OldUser older(OldUser user) {
            return new OldUser(user.name(), user.age() + 1);
          }

          @Override
          public OldColor paint(OldColor color) {
            return color;
          }

          @Override
          public void rename(OldUser user) {}

          @Override
          public int count(int limit) {
            return limit;
          }
        });
    NewUsers users = rpc.proxy(NewUsers.class);

    assertFails(Status.BAD_MESSAGE, NOT_EXECUTED, () -> users.paint(NewColor.BLUE))
        .hasMessageContainingAll("BLUE", "NewColor", "OldColor");
    assertFails(Status.BAD_MESSAGE, NOT_EXECUTED, () -> users.rename(new RenamedUser("a", 1)))
        .hasMessageContainingAll("name", "fullName");
    assertFails(Status.BAD_MESSAGE, NOT_EXECUTED, () -> users.count("1"))
        .hasMessageContainingAll("String", "int");
    assertFails(Status.UNIMPLEMENTED, NOT_EXECUTED, () -> users.count(1, 2))
        .hasMessageContaining("has no method count(int, int); it has count(int)");
    assertThat(users.paint(NewColor.RED)).isEqualTo(NewColor.RED);
    assertThat(users.older(new NewUser(Optional.of("a@b"), 1, "a", 9)).join())
        .isEqualTo(new NewUser(Optional.empty(), 2, "a", 0));
  }
}
