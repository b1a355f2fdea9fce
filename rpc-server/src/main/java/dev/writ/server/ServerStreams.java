package dev.writ.server;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.call.ActiveCall;
import dev.writ.internal.codec.memory.HeldMemory;
import dev.writ.internal.message.Failure;
import dev.writ.internal.message.Payload;
import dev.writ.internal.stream.SendPermits;
import dev.writ.internal.stream.StreamReceiver;
import dev.writ.internal.stream.StreamSender;
import dev.writ.internal.threads.Mailbox;
import dev.writ.internal.transport.Outbox;
import dev.writ.internal.wire.StreamFrames;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.Status;
import dev.writ.server.ReplyClaim.Wait;
import io.netty.util.concurrent.EventExecutor;
import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * Joins a call's stream parameter and streamed result to its connection. Owned by the event loop.
 */
final class ServerStreams implements StreamFrames.ItemReceiver {
  private final ServerCall call;
  private final ServerConnection connection;
  private final StreamFrames frames;
  private final long id;
  private final StreamReceiver input;
  private final Output output = new Output();
  private final StreamSender sender;
  private boolean stopped;
  private volatile boolean flowed;

  ServerStreams(ServerCall call) {
    this.call = call;
    this.connection = call.connection;
    this.frames = call.request.openStreams();
    this.id = call.request.id();
    Executor callbacks = call.wrap(connection.runtime.callbacks);
    this.input =
        new StreamReceiver(new Input(), callbacks, connection.runtime.streams, connection.memory());
    input.follow(frames.roundTrip());
    this.sender =
        new StreamSender(output, callbacks, connection.throttle(), connection.runtime.streams);
  }

  /** The stream parameter. Any thread may ask. */
  Flow.Publisher<Object> input() {
    return input;
  }

  /** Starts sending the handler's result. Any thread may call this. */
  void output(Flow.Publisher<?> items, Invocation invocation) {
    output.invocation = invocation;
    sender.start(items);
  }

  /** Whether the client may have been sent an item. Any thread may ask. */
  boolean hasFlowed() {
    return flowed;
  }

  @Override
  public void accept(Payload item) throws IOException {
    input.offer(item);
  }

  @Override
  public void reject(Status status, String reason) {
    call.cancel(
        new Failure(status, Outcome.EXECUTED, "the server cannot take a stream item: " + reason));
  }

  @Override
  public void need(SendPermits.Need need) {
    input.need(need);
  }

  @Override
  public void creditReturned(int bytes) throws IOException {
    input.creditReturned(bytes);
  }

  void endOfInput() {
    input.complete();
  }

  void addCredit(int bytes) {
    sender.addCredit(bytes);
  }

  void endOfOutput() {
    frames.sendEnd(id);
  }

  void stop(Failure why) {
    assert connection.isOwner();
    if (!stopped) {
      stopped = true;
      sender.stop();
      input.abort(() -> why.toException(call.method().toString()));
    }
  }

  private final class Input implements StreamReceiver.Port {
    /** Even a credit of nothing is sent, since it tells the client to subscribe too. */
    @Override
    public void subscribed(int credit) {
      connection.post(() -> sendCredit(credit));
    }

    @Override
    public @Nullable Object decode(Payload item, HeldMemory holder) throws IOException {
      return call.request.readItem(item, holder);
    }

    @Override
    public void grant(int credit) {
      connection.post(
          () -> {
            frames.measureRoundTrip();
            sendCredit(credit);
          });
    }

    private void sendCredit(int credit) {
      if (!stopped) {
        frames.sendCredit(id, credit);
      }
    }

    @Override
    public void reject(Status status, String reason) {
      ServerStreams.this.reject(status, reason);
    }

    /** The client's publisher gets no more credit, and is cancelled when the call ends. */
    @Override
    public void cancelled() {}

    @Override
    public Throwable decodingFailed(Throwable thrown) {
      Failure failure = Failure.ofCodec("read", "a stream item", thrown, Outcome.EXECUTED);
      connection.post(() -> call.cancel(failure));
      return failure.toException(call.method().toString());
    }
  }

  private final class Output implements StreamSender.Port {
    volatile @Nullable Invocation invocation;

    @Override
    public Payload encode(Object item) throws IOException {
      if (!flowed) {
        flowed = true;
      }
      // Any other thread is the publisher's, and may serve other streams too.
      Wait wait = ActiveCall.onThisThread() == call ? Wait.UNTIL_CALL_ENDS : Wait.NEVER;
      return requireNonNull(invocation).encodeWithRoom(item, wait);
    }

    @Override
    public void post(Mailbox.Task task) {
      connection.post(task);
    }

    @Override
    public Outbox.@Nullable Queued send(Payload item) {
      assert connection.isOwner();
      if (stopped) {
        item.release();
        return null;
      }
      return frames.sendItem(id, item);
    }

    @Override
    public void sendNeed(int bytes, Runnable admitted) {
      frames.sendNeed(id, bytes, admitted);
    }

    @Override
    public void forgetNeed() {
      frames.forgetNeed(id);
    }

    @Override
    public EventExecutor loop() {
      return connection.channel().eventLoop();
    }

    @Override
    public boolean canReturnCredit() {
      return frames.canReturnCredit();
    }

    @Override
    public void returnCredit(int bytes) {
      try {
        frames.sendReturn(id, bytes);
      } catch (Throwable e) {
        connection.abort(e); // The peer would wait for items that the credit no longer allows.
      }
    }

    @Override
    public boolean failsAfterItems() {
      return true;
    }

    @Override
    public void completed() {
      call.postReply(requireNonNull(invocation).made(Reply.END_OF_STREAM, null));
    }

    @Override
    public void publisherFailed(Throwable thrown) {
      call.postReply(requireNonNull(invocation).failed(thrown));
    }

    @Override
    public void encodingFailed(Throwable thrown) {
      try {
        Failure failure = requireNonNull(invocation).unwritable("a stream item", thrown);
        connection.post(() -> call.cancel(failure));
      } catch (Throwable e) {
        call.postReply(call.crashed(e));
      }
    }
  }
}
