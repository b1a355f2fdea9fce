package dev.writ.tests;

import static dev.writ.tests.Expect.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.internal.threads.Pace;
import java.lang.reflect.Field;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An {@code Error} while the client hands work to its callback threads leaves no call open. */
class ClientErrorsTest {
  @RegisterExtension final Loopback rpc = new Loopback();

  interface Echo {
    CompletableFuture<String> echo(String text);
  }

  private final Queue<Error> errors = new ConcurrentLinkedQueue<>();
  private Echo echo;
  private Pace pace;

  private static Field field(Object owner, String name) throws ReflectiveOperationException {
    Field field = owner.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  private static Object read(Object owner, String name) throws ReflectiveOperationException {
    return field(owner, name).get(owner);
  }

  @BeforeEach
  void makeQueueingFail() throws ReflectiveOperationException {
    Object callbacks = read(read(rpc.client(), "runtime"), "callbacks");
    Object pool = read(callbacks, "pool");
    pace = (Pace) read(callbacks, "pace");
    Queue<Runnable> failing =
        new ConcurrentLinkedQueue<>() {
          @Override
          public boolean add(Runnable task) {
            Error error = errors.poll();
            if (error != null) {
              throw error;
            }
            return super.add(task);
          }
        };
    field(pool, "tasks").set(pool, failing);
    echo = rpc.connect(Echo.class, text -> CompletableFuture.completedFuture(text.repeat(1)));
  }

  private void connectAndThen(Error error) {
    for (int i = 0; i < 10; i++) {
      pace.gotStuck(); // So each future is completed by a task of its own in the pool.
    }
    assertThat(echo.echo("first")).succeedsWithin(PATIENCE);
    errors.add(error);
  }

  @Test
  void aResultOutlastsALackOfMemory() {
    connectAndThen(new OutOfMemoryError("brief"));
    assertThat(echo.echo("a")).succeedsWithin(PATIENCE).isEqualTo("a");
    assertThat(errors).isEmpty();
  }

  @Test
  void soDoesOneForWhichNoWorkerCanBorrowTheLoop() {
    assertThat(echo.echo("first")).succeedsWithin(PATIENCE);
    errors.add(new OutOfMemoryError("brief"));
    do {
      assertThat(echo.echo("a")).succeedsWithin(PATIENCE).isEqualTo("a");
    } while (!errors.isEmpty());
  }

  @Test
  void soDoesAFailure() {
    connectAndThen(new OutOfMemoryError("brief"));
    assertThat(echo.echo(null))
        .failsWithin(PATIENCE)
        .withThrowableOfType(ExecutionException.class)
        .withMessageContaining("NullPointerException");
  }

  @Test
  void anErrorThatCannotBeOutlastedFailsOnlyItsFuture() {
    connectAndThen(new LinkageError("broken"));
    assertThat(echo.echo("a"))
        .failsWithin(PATIENCE)
        .withThrowableOfType(ExecutionException.class)
        .withMessageContaining("(EXECUTED)")
        .withMessageContaining("broken");
    assertThat(echo.echo("b")).succeedsWithin(PATIENCE).isEqualTo("b");
  }

  @Test
  void anErrorWhileConnectingDoesNotDisableTheTarget() {
    errors.add(new LinkageError("broken"));
    assertThat(echo.echo("a").handle((result, failure) -> "ended")).succeedsWithin(PATIENCE);
    assertThat(errors).isEmpty();
    Expect.eventually(() -> assertThat(echo.echo("b")).succeedsWithin(PATIENCE));
  }
}
