package dev.writ.client;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.call.Failure;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.stream.StreamReceiver;
import dev.writ.internal.stream.Window;
import dev.writ.internal.transport.Payload;
import dev.writ.internal.wire.Decoder;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.Status;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A call whose result is a stream. It is sent when the subscriber arrives. */
final class StreamCall extends ClientCall implements StreamReceiver.Port {
  private final StreamReceiver items;

  private long heldBytes;
  private int firstCredit;

  /** Set when the first item arrives. */
  private volatile @Nullable Decoder decoder;

  StreamCall(Route route, RemoteMethod method) {
    super(route, method);
    items = new StreamReceiver(this, route.engine.callbacks);
  }

  @Override
  Object start() {
    return items;
  }

  @Override
  public void subscribed(int credit) {
    firstCredit = credit;
    route.post(this);
  }

  @Override
  void sendOn(Connection chosen) {
    super.sendOn(chosen);
    grant(firstCredit);
  }

  private void grant(int credit) {
    Connection connection = connection();
    if (connection != null) {
      connection.session().streams().sendCredit(id, credit);
    }
  }

  @Override
  boolean hasStreamed() {
    return decoder != null || super.hasStreamed();
  }

  @Override
  public void accept(Payload item) throws IOException {
    if (isDone()) {
      item.release();
      return;
    }
    if (decoder == null) {
      Connection connection = requireNonNull(connection());
      decoder = connection.session().resultDecoder(method);
      connection.endpoint.answeredWell();
    }
    if (route.itemShare.tryTake(Window.cost(item))) {
      heldBytes += Window.cost(item);
      items.offer(item);
    } else {
      item.release();
      reject(Status.OVERLOADED, route.itemShare.noRoomFor(item.size()));
    }
  }

  private void giveBack(long bytes) {
    heldBytes -= bytes;
    route.itemShare.giveBack(bytes);
  }

  void endOfItems() {
    finishWell();
    giveBack(heldBytes);
    items.complete();
  }

  @Override
  void failed(Failure failure) {
    giveBack(heldBytes);
    Failure truth = decoder != null ? failure.with(Outcome.EXECUTED) : failure;
    if (failure.status() == Status.DEADLINE_EXCEEDED || failure.status() == Status.CANCELLED) {
      items.abort(() -> exceptionFor(truth));
    } else {
      items.fail(() -> exceptionFor(truth));
    }
  }

  @Override
  public @Nullable Object decode(Payload item) throws IOException {
    return requireNonNull(decoder).read(item);
  }

  @Override
  public void consumed(int credit) {
    route.post(
        () -> {
          if (!isDone()) {
            giveBack(credit);
            grant(credit);
          }
        });
  }

  @Override
  public void cancelled() {
    cancel("the subscriber cancelled");
  }

  @Override
  public Throwable decodingFailed(Throwable thrown) {
    return Failure.ofCodec("read", "a stream item", thrown, Outcome.EXECUTED).toException(where());
  }
}
