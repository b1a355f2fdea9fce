package dev.writ.client;

import dev.writ.internal.message.Failure;
import dev.writ.internal.message.Payload;
import dev.writ.internal.stream.StreamSender;
import dev.writ.internal.threads.Mailbox;
import dev.writ.internal.transport.Outbox;
import dev.writ.internal.transport.StreamThrottle;
import dev.writ.internal.wire.StreamFrames;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.Status;
import io.netty.util.concurrent.EventExecutor;
import java.io.IOException;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A call's stream parameter. The publisher is left alone until the handler asks for items, so that
 * up to then the call can be sent elsewhere. Owned by the router's event loop.
 */
final class Upload implements StreamSender.Port {
  private final ClientCall call;
  private final Flow.Publisher<?> publisher;
  private @Nullable StreamSender sender;
  private @Nullable StreamFrames asked;

  Upload(ClientCall call, Flow.Publisher<?> publisher) {
    this.call = call;
    this.publisher = publisher;
  }

  boolean isStarted() {
    return sender != null;
  }

  void addCredit(int bytes, StreamThrottle throttle) {
    assert call.router.isOwner();
    if (sender == null) {
      sender =
          new StreamSender(
              this, call.router.runtime.callbacks, throttle, call.router.runtime.streams);
      sender.start(publisher);
    }
    sender.addCredit(bytes);
  }

  void stop() {
    if (sender != null) {
      sender.stop();
    }
    if (publisher instanceof InputStreamArgument.Use use) {
      use.end();
    }
  }

  @Override
  public Payload encode(Object item) throws IOException {
    return call.router.wire.writeItem(call.method, item);
  }

  @Override
  public void post(Mailbox.Task task) {
    call.router.post(task);
  }

  @Override
  public Outbox.@Nullable Queued send(Payload item) {
    Connection connection = call.connection();
    if (connection == null) {
      item.release();
      return null;
    }
    try {
      return connection.session().streams().sendItem(call.id, item);
    } catch (Throwable e) {
      // Not posted: the next item or the stream's end must not be sent after a missing item.
      call.abort(Failure.ofCodec("send", "a stream item", e, Outcome.EXECUTED));
      return null;
    }
  }

  @Override
  public void sendNeed(int bytes, Runnable admitted) {
    sendOrAbort(
        frames -> {
          asked = frames;
          frames.sendNeed(call.id, bytes, admitted);
        });
  }

  @Override
  public void forgetNeed() {
    if (asked != null) {
      asked.forgetNeed(call.id);
    }
  }

  @Override
  public EventExecutor loop() {
    return call.router.loop;
  }

  @Override
  public boolean canReturnCredit() {
    Connection connection = call.connection();
    return connection != null && connection.session().streams().canReturnCredit();
  }

  @Override
  public void returnCredit(int bytes) {
    sendOrAbort(frames -> frames.sendReturn(call.id, bytes));
  }

  @Override
  public boolean failsAfterItems() {
    return false;
  }

  @Override
  public void completed() {
    call.router.post(() -> sendOrAbort(frames -> frames.sendEnd(call.id)));
  }

  /** The peer would wait for ever if such a frame were lost. */
  private void sendOrAbort(Consumer<StreamFrames> frame) {
    Connection connection = call.connection();
    if (connection != null) {
      try {
        frame.accept(connection.session().streams());
      } catch (Throwable e) {
        connection.abort(e);
      }
    }
  }

  @Override
  public void publisherFailed(Throwable thrown) {
    abort(
        new Failure(
                Status.CANCELLED,
                Outcome.EXECUTED,
                "the stream argument failed with "
                    + thrown.getClass().getName()
                    + Failure.detailOf(thrown))
            .causedBy(thrown));
  }

  @Override
  public void encodingFailed(Throwable thrown) {
    abort(Failure.ofCodec("write", "a stream item", thrown, Outcome.EXECUTED));
  }

  private void abort(Failure failure) {
    call.router.post(() -> call.abort(failure));
  }
}
