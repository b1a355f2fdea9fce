package dev.writ.client;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.writ.internal.codec.memory.HeldMemory;
import dev.writ.internal.message.Failure;
import dev.writ.internal.message.Payload;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.stream.SendPermits;
import dev.writ.internal.stream.StreamReceiver;
import dev.writ.internal.wire.Decoder;
import dev.writ.internal.wire.StreamFrames;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.Status;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A call whose result is a stream. It is sent when the subscriber arrives. */
final class StreamCall extends ClientCall
    implements StreamReceiver.Port, StreamFrames.ItemReceiver {
  private final StreamReceiver items;

  /** The credit so far, all of which another attempt is given again. */
  private long granted;

  /** Set when the first item arrives. */
  private volatile @Nullable Decoder decoder;

  StreamCall(TargetRouter router, RemoteMethod method) {
    super(router, method);
    items = new StreamReceiver(this, router.runtime.callbacks, router.runtime.streams, null);
  }

  @Override
  Object start() {
    return items;
  }

  @Override
  public void subscribed(int credit) {
    granted = credit;
    router.post(this);
  }

  @Override
  void sendOn(Connection chosen) {
    super.sendOn(chosen);
    sendCredit(Ints.saturatedCast(granted));
  }

  private void sendCredit(int credit) {
    Connection connection = connection();
    if (connection != null && credit > 0) {
      StreamFrames frames = connection.session().streams();
      if (decoder != null) { // Most streams end within their first credit, and need no ping.
        frames.measureRoundTrip();
      }
      frames.sendCredit(id, credit);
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
      items.follow(connection.session().streams().roundTrip());
      connection.endpoint.succeeded();
    }
    items.offer(item);
  }

  @Override
  public void need(SendPermits.Need need) {
    items.need(need);
  }

  @Override
  public void creditReturned(int bytes) throws IOException {
    items.creditReturned(bytes);
  }

  void endOfItems() {
    finishSuccessfully();
    items.complete();
  }

  @Override
  void failed(Failure failure) {
    Failure truth = decoder != null ? failure.with(Outcome.EXECUTED) : failure;
    if (failure.status() == Status.DEADLINE_EXCEEDED || failure.status() == Status.CANCELLED) {
      items.abort(() -> exceptionFor(truth));
    } else {
      items.fail(() -> exceptionFor(truth));
    }
  }

  @Override
  public @Nullable Object decode(Payload item, HeldMemory holder) throws IOException {
    return requireNonNull(decoder).read(item, holder);
  }

  @Override
  public void grant(int credit) {
    router.post(
        () -> {
          granted += credit;
          try {
            sendCredit(credit);
          } catch (Throwable e) {
            abort(Failure.ofCodec("send", "a stream's credit", e, Outcome.UNKNOWN));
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
