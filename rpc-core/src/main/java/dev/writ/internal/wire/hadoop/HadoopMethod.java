package dev.writ.internal.wire.hadoop;

import com.google.common.primitives.Primitives;
import dev.writ.internal.base.UnimplementedException;
import dev.writ.internal.codec.bytes.Input;
import dev.writ.internal.codec.bytes.Str16;
import dev.writ.internal.codec.classes.ClassPolicy;
import dev.writ.internal.codec.classes.ReadScope;
import dev.writ.internal.codec.memory.HeldMemory;
import dev.writ.internal.codec.object.ObjectFormat;
import dev.writ.internal.codec.value.PeerClasses;
import dev.writ.internal.message.MessageOutput;
import dev.writ.internal.message.Payload;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.protocol.Signature;
import dev.writ.internal.wire.Decoder;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A method as this wire names it, and the ObjectWritable form of its values. Immutable. */
final class HadoopMethod implements Decoder {
  /** Only the native wire numbers classes. */
  private static final PeerClasses NO_CLASSES = new PeerClasses();

  private static final byte[] VOID = Str16.preEncode("void");

  private final RemoteMethod remote;
  private final ClassPolicy policy;
  private final ObjectFormat[] parameters;
  private final ObjectFormat result;
  private final @Nullable String whyNotCarried;

  HadoopMethod(RemoteMethod remote, ClassPolicy policy) {
    this.remote = remote;
    this.policy = policy;
    Signature signature = remote.signature();
    Class<?>[] erased = remote.method().getParameterTypes();
    parameters = new ObjectFormat[erased.length];
    Arrays.setAll(parameters, i -> formatOf(erased[i], signature.parameters().get(i)));
    result =
        remote.style() == Signature.Style.BLOCKING
            ? formatOf(remote.method().getReturnType(), signature.result())
            : ObjectFormat.of(Primitives.unwrap(Signature.erase(signature.result())));
    whyNotCarried = findWhyNotCarried();
  }

  /** Hadoop's peers declare a type variable as its bound, so that is used if it can be sent. */
  private static ObjectFormat formatOf(Class<?> erased, Type resolved) {
    ObjectFormat format = ObjectFormat.of(erased);
    return format.canCarry() ? format : ObjectFormat.of(Signature.erase(resolved));
  }

  private @Nullable String findWhyNotCarried() {
    Optional<String> unsupported =
        remote.hasStream()
            ? Optional.of(
                remote.takesInputStream() || remote.returnsInputStream()
                    ? "an InputStream"
                    : "a stream")
            : Stream.concat(Arrays.stream(parameters), Stream.of(result))
                .filter(format -> !format.canCarry())
                .map(ObjectFormat::wireName)
                .findFirst();
    return unsupported
        .map(
            what ->
                "%s uses %s, which Hadoop's wire cannot carry. Call it over the native wire: with a Writ client, and no hadoop:// before the address."
                    .formatted(remote, what))
        .orElse(null);
  }

  RemoteMethod remote() {
    return remote;
  }

  ObjectFormat parameter(int index) {
    return parameters[index];
  }

  void checkCarried() throws UnimplementedException {
    if (whyNotCarried != null) {
      throw new UnimplementedException(whyNotCarried);
    }
  }

  @Nullable String whyNotCarried() {
    return whyNotCarried;
  }

  int fingerprint() {
    return Fingerprints.of(remote.method().getName(), result.wireName(), parameterNames());
  }

  private List<String> parameterNames() {
    return Arrays.stream(parameters).map(ObjectFormat::wireName).toList();
  }

  void writeArguments(DataOutput out, @Nullable Object[] arguments) throws IOException {
    for (int i = 0; i < parameters.length; i++) {
      parameters[i].write(out, arguments[i], /* compact= */ true);
    }
  }

  Payload writeResult(@Nullable Object value, int limit, MessageOutput.@Nullable Meter meter)
      throws IOException {
    if (remote.isVoid()) {
      return Payload.of(VOID);
    }
    try (MessageOutput out = MessageOutput.open(limit, meter)) {
      result.write(out, value, /* compact= */ true);
      return out.finish();
    }
  }

  /** Reads the result. */
  @Override
  public @Nullable Object read(Payload message, @Nullable HeldMemory holder) throws IOException {
    return ReadScope.<HadoopMethod, @Nullable Object>readMessage(
        input(message), policy, holder, this, HadoopMethod::readResult);
  }

  private @Nullable Object readResult(Input in) throws IOException {
    Object value =
        remote.style() == Signature.Style.FUTURE ? result.readOrNull(in) : result.read(in);
    checkAllRead(in, value);
    return value;
  }

  static Input input(Payload message) {
    return message.input(NO_CLASSES);
  }

  /** Values have no sizes here, so a readFields that takes too little shows only at the end. */
  static void checkAllRead(Input in, @Nullable Object last) throws IOException {
    if (in.remaining() > 0) {
      throw new IOException(
          "%d bytes are left over%s"
              .formatted(
                  in.remaining(),
                  last == null
                      ? ""
                      : " after a "
                          + last.getClass().getTypeName()
                          + ". Does its readFields take all that write gives?"));
    }
  }

  /** Such as {@code scale([I, int)}. */
  @Override
  public String toString() {
    return remote.method().getName() + "(" + String.join(", ", parameterNames()) + ")";
  }
}
