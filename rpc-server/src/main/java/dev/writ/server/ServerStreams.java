package dev.writ.server;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.call.Failure;
import dev.writ.internal.stream.StreamReceiver;
import dev.writ.internal.stream.StreamSender;
import dev.writ.internal.stream.Window;
import dev.writ.internal.transport.Outbox;
import dev.writ.internal.transport.Payload;
import dev.writ.internal.transport.Receiver;
import dev.writ.internal.wire.StreamFrames;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.Status;
import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * Joins a call's stream parameter and streamed result to its connection. Owned by the event loop.
 */
final class ServerStreams implements Receiver {
  private final ServerCall call;
  private final ServerConnection connection;
  private final StreamFrames frames;
  private final long id;
  private final StreamReceiver input;
  private final Output output = new Output();
  private final StreamSender sender;
  private long heldBytes;
  private boolean stopped;
  private volatile boolean flowed;

  ServerStreams(ServerCall call) {
    this.call = call;
    this.connection = call.connection;
    this.frames = call.request.openStreams();
    this.id = call.request.id();
    Executor callbacks = call.wrap(connection.dispatcher.callbacks);
    this.input = new StreamReceiver(new Input(), callbacks);
    this.sender = new StreamSender(output, callbacks, connection.valve());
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
    int cost = Window.cost(item);
    if (stopped) {
      item.release();
    } else if (!connection.memory().tryTake(cost)) {
      item.release();
      reject(Status.OVERLOADED, connection.memory().noRoomFor(item.size()));
    } else {
      heldBytes += cost;
      input.offer(item);
    }
  }

  @Override
  public void reject(Status status, String reason) {
    call.cancel(
        new Failure(status, Outcome.EXECUTED, "the server cannot take a stream item: " + reason));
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
    if (!stopped) {
      stopped = true;
      input.abort(() -> why.toException(call.method().toString()));
      sender.stop();
      connection.memory().giveBack(heldBytes);
    }
  }

  private void grant(int credit, int freed) {
    if (!stopped) {
      heldBytes -= freed;
      connection.memory().giveBack(freed);
      frames.sendCredit(id, credit);
    }
  }

  private final class Input implements StreamReceiver.Port {
    @Override
    public void subscribed(int credit) {
      connection.post(() -> grant(credit, 0));
    }

    @Override
    public @Nullable Object decode(Payload item) throws IOException {
      return call.request.readItem(item);
    }

    @Override
    public void consumed(int credit) {
      connection.post(() -> grant(credit, credit));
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
      return call.request.writeResult(item);
    }

    @Override
    public void post(Runnable task) {
      connection.post(task);
    }

    @Override
    public Outbox.@Nullable Queued send(Payload item) {
      Failure noRoom = connection.checkRoomForReply(item.size());
      if (!stopped && noRoom == null) {
        return frames.sendItem(id, item);
      }
      item.release();
      call.cancel(noRoom);
      return null;
    }

    @Override
    public void completed() {
      call.postReply(new Reply.EndOfStream());
    }

    @Override
    public void publisherFailed(Throwable thrown) {
      call.postReply(requireNonNull(invocation).failed(thrown));
    }

    @Override
    public void encodingFailed(Throwable thrown) {
      Failure failure = requireNonNull(invocation).unwritable("a stream item", thrown);
      connection.post(() -> call.cancel(failure));
    }
  }
}
