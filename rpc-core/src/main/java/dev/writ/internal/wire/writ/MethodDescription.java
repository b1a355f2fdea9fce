package dev.writ.internal.wire.writ;

import static java.util.stream.Collectors.joining;

import dev.writ.internal.classes.WireNames;
import dev.writ.internal.protocol.ProtocolId;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.protocol.Signature;
import io.netty.buffer.ByteBuf;

/**
 * The fields of a METHOD frame.
 *
 * @param parameterNames like {@code shape}, used only to tell overloads apart
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record MethodDescription(
    ProtocolId protocol,
    String name,
    int arity,
    int streamParameter,
    boolean returnsStream,
    String parameterNames,
    String shape,
    byte[] arguments,
    byte[] streamItem) {

  static MethodDescription of(RemoteMethod method) {
    return new MethodDescription(
        method.protocol(),
        method.method().getName(),
        method.arity(),
        method.streamParameter(),
        method.style() == Signature.Style.STREAM,
        method.signature().parameters().stream()
            .map(type -> WireNames.of(Signature.erase(type)))
            .collect(joining(", ")),
        method.arguments().shape(),
        method.arguments().description(),
        method.streamItem().description());
  }

  static MethodDescription read(ByteBuf in) {
    return new MethodDescription(
        new ProtocolId(Frames.readText(in), in.readLong()),
        Frames.readText(in),
        in.readUnsignedByte(),
        in.readShort(),
        in.readBoolean(),
        Frames.readText(in),
        Frames.readText(in),
        Frames.readBytes(in),
        Frames.readBytes(in));
  }

  void write(ByteBuf out) {
    Frames.writeText(out, protocol.name());
    out.writeLong(protocol.version());
    Frames.writeText(out, name);
    out.writeByte(arity).writeShort(streamParameter).writeBoolean(returnsStream);
    Frames.writeText(out, parameterNames);
    Frames.writeText(out, shape);
    Frames.writeBytes(out, arguments);
    Frames.writeBytes(out, streamItem);
  }

  @Override
  public String toString() {
    return (returnsStream ? "streaming " : "") + name + "(" + parameterNames + ")";
  }
}
