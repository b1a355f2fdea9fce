package dev.writ.benchmarks.codec;

import static com.google.protobuf.CodedOutputStream.computeBoolSize;
import static com.google.protobuf.CodedOutputStream.computeDoubleSize;
import static com.google.protobuf.CodedOutputStream.computeFloatSize;
import static com.google.protobuf.CodedOutputStream.computeInt32Size;
import static com.google.protobuf.CodedOutputStream.computeInt64Size;
import static com.google.protobuf.CodedOutputStream.computeStringSize;
import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import dev.writ.benchmarks.codec.Trip.Batch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The calls that protoc's code makes, straight from and to the record. It does less than generated
 * code: no builder or message is made, the buffer is reused, and only nested messages are sized.
 */
final class ProtobufFormat implements Format {
  private final byte[] buffer = new byte[1 << 16];

  @Override
  public Object roundTrip(Object value) throws IOException {
    CodedOutputStream out = CodedOutputStream.newInstance(buffer);
    if (!(value instanceof Batch batch)) {
      write((Trip) value, out);
      return read(CodedInputStream.newInstance(buffer, 0, out.getTotalBytesWritten()));
    }
    for (Trip trip : batch.trips()) {
      out.writeTag(1, WIRETYPE_LENGTH_DELIMITED);
      out.writeUInt32NoTag(sizeOf(trip));
      write(trip, out);
    }
    CodedInputStream in = CodedInputStream.newInstance(buffer, 0, out.getTotalBytesWritten());
    List<Trip> trips = new ArrayList<>();
    while (in.readTag() != 0) {
      int outer = in.pushLimit(in.readRawVarint32());
      trips.add(read(in));
      in.popLimit(outer);
    }
    return new Batch(trips);
  }

  private static int sizeOf(Trip trip) {
    return computeInt64Size(1, trip.id())
        + computeStringSize(2, trip.driver())
        + computeStringSize(3, trip.origin())
        + computeStringSize(4, trip.destination())
        + computeInt32Size(5, trip.passengers())
        + computeInt64Size(6, trip.startMillis())
        + computeDoubleSize(7, trip.distance())
        + computeFloatSize(8, trip.rating())
        + computeBoolSize(9, trip.paid())
        + computeInt32Size(10, trip.fareCents());
  }

  private static void write(Trip trip, CodedOutputStream out) throws IOException {
    out.writeInt64(1, trip.id());
    out.writeString(2, trip.driver());
    out.writeString(3, trip.origin());
    out.writeString(4, trip.destination());
    out.writeInt32(5, trip.passengers());
    out.writeInt64(6, trip.startMillis());
    out.writeDouble(7, trip.distance());
    out.writeFloat(8, trip.rating());
    out.writeBool(9, trip.paid());
    out.writeInt32(10, trip.fareCents());
  }

  private static Trip read(CodedInputStream in) throws IOException {
    long id = 0;
    String driver = "";
    String origin = "";
    String destination = "";
    int passengers = 0;
    long startMillis = 0;
    double distance = 0;
    float rating = 0;
    boolean paid = false;
    int fareCents = 0;
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      switch (tag >>> 3) {
        case 1 -> id = in.readInt64();
        case 2 -> driver = in.readStringRequireUtf8();
        case 3 -> origin = in.readStringRequireUtf8();
        case 4 -> destination = in.readStringRequireUtf8();
        case 5 -> passengers = in.readInt32();
        case 6 -> startMillis = in.readInt64();
        case 7 -> distance = in.readDouble();
        case 8 -> rating = in.readFloat();
        case 9 -> paid = in.readBool();
        case 10 -> fareCents = in.readInt32();
        default -> in.skipField(tag);
      }
    }
    return new Trip(
        id,
        driver,
        origin,
        destination,
        passengers,
        startMillis,
        distance,
        rating,
        paid,
        fareCents);
  }
}
