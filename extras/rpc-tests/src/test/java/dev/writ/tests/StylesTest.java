package dev.writ.tests;

import static dev.writ.rpc.Outcome.EXECUTED;
import static dev.writ.rpc.Status.BAD_MESSAGE;
import static dev.writ.tests.Expect.assertFails;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.Reflection;
import dev.writ.io.Text;
import dev.writ.io.Writable;
import dev.writ.rpc.Protocol;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A method that blocks on one side and returns a future on the other. */
class StylesTest {
  @RegisterExtension final Loopback rpc = new Loopback();

  @Protocol(name = "styles")
  interface Blocking {
    boolean echo(boolean value);

    byte echo(byte value);

    short echo(short value);

    char echo(char value);

    int echo(int value);

    long echo(long value);

    float echo(float value);

    double echo(double value);

    void nothing();

    int missing();
  }

  @Protocol(name = "styles")
  interface Later {
    CompletableFuture<Boolean> echo(boolean value);

    CompletableFuture<Byte> echo(byte value);

    CompletableFuture<Short> echo(short value);

    CompletableFuture<Character> echo(char value);

    CompletableFuture<Integer> echo(int value);

    CompletableFuture<Long> echo(long value);

    CompletableFuture<Float> echo(float value);

    CompletableFuture<Double> echo(double value);

    CompletableFuture<Void> nothing();

    CompletableFuture<Integer> missing();
  }

  /** Serves a protocol whose methods give back their argument, or null. */
  private <T> void serveEchoes(Class<T> protocol) {
    rpc.serverBuilder.serve(
        protocol,
        Reflection.newProxy(
            protocol,
            (proxy, method, arguments) -> {
              Object value = arguments == null ? null : arguments[0];
              return protocol == Later.class ? completedFuture(value) : value;
            }));
  }

  private <T> T proxy(Class<T> protocol, Wire wire) {
    return rpc.client().proxy(protocol, wire.target(rpc.server().target()));
  }

  @ParameterizedTest
  @EnumSource
  void futuresCallAServerThatBlocks(Wire wire) {
    serveEchoes(Blocking.class);
    Later later = proxy(Later.class, wire);
    assertThat(later.echo(true).join()).isTrue();
    assertThat(later.echo((byte) -1).join()).isEqualTo((byte) -1);
    assertThat(later.echo((short) -300).join()).isEqualTo((short) -300);
    assertThat(later.echo('中').join()).isEqualTo('中');
    assertThat(later.echo(Integer.MIN_VALUE).join()).isEqualTo(Integer.MIN_VALUE);
    assertThat(later.echo(Long.MAX_VALUE).join()).isEqualTo(Long.MAX_VALUE);
    assertThat(later.echo(1.5f).join()).isEqualTo(1.5f);
    assertThat(later.echo(-2.5).join()).isEqualTo(-2.5);
    assertThat(later.nothing().join()).isNull();
  }

  @ParameterizedTest
  @EnumSource
  void aBlockingClientCallsAServerOfFutures(Wire wire) {
    serveEchoes(Later.class);
    Blocking blocking = proxy(Blocking.class, wire);
    assertThat(blocking.echo(true)).isTrue();
    assertThat(blocking.echo((byte) -1)).isEqualTo((byte) -1);
    assertThat(blocking.echo((short) -300)).isEqualTo((short) -300);
    assertThat(blocking.echo('中')).isEqualTo('中');
    assertThat(blocking.echo(Integer.MIN_VALUE)).isEqualTo(Integer.MIN_VALUE);
    assertThat(blocking.echo(Long.MAX_VALUE)).isEqualTo(Long.MAX_VALUE);
    assertThat(blocking.echo(1.5f)).isEqualTo(1.5f);
    assertThat(blocking.echo(-2.5)).isEqualTo(-2.5);
    blocking.nothing();
  }

  @ParameterizedTest
  @EnumSource
  void nullReachesAFutureButIsNeverMadeZero(Wire wire) {
    serveEchoes(Later.class);
    assertThat(proxy(Later.class, wire).missing().join()).isNull();
    assertFails(BAD_MESSAGE, EXECUTED, proxy(Blocking.class, wire)::missing)
        .hasMessageContaining("Expected int, but the data holds null");
  }

  interface Store<T extends Writable> {
    T get();
  }

  @Protocol(name = "store")
  interface TextStore extends Store<Text> {}

  @Protocol(name = "store")
  interface LaterTextStore {
    CompletableFuture<Text> get();
  }

  @ParameterizedTest
  @EnumSource
  void aFutureCallsAGenericMethodThatBlocks(Wire wire) {
    rpc.serverBuilder.serve(TextStore.class, () -> new Text("a"));
    assertThat(proxy(LaterTextStore.class, wire).get().join()).isEqualTo(new Text("a"));
  }
}
