package dev.writ.benchmarks.codec;

import dev.writ.benchmarks.codec.Trip.Batch;
import dev.writ.io.DataInputBuffer;
import dev.writ.io.DataOutputBuffer;
import dev.writ.io.Text;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The body of a hand-written Writable. Only the buffers and Text differ, as imports would. */
abstract class HandWrittenFormat implements Format {
  abstract void writeString(DataOutput out, String text) throws IOException;

  abstract String readString(DataInput in) throws IOException;

  abstract DataOutput emptyOutput();

  abstract DataInput inputOfWhatWasWritten();

  @Override
  public final Object roundTrip(Object value) throws IOException {
    DataOutput out = emptyOutput();
    if (!(value instanceof Batch batch)) {
      write((Trip) value, out);
      return read(inputOfWhatWasWritten());
    }
    out.writeInt(batch.trips().size());
    for (Trip trip : batch.trips()) {
      write(trip, out);
    }
    DataInput in = inputOfWhatWasWritten();
    int count = in.readInt();
    List<Trip> trips = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      trips.add(read(in));
    }
    return new Batch(trips);
  }

  private void write(Trip trip, DataOutput out) throws IOException {
    out.writeLong(trip.id());
    writeString(out, trip.driver());
    writeString(out, trip.origin());
    writeString(out, trip.destination());
    out.writeInt(trip.passengers());
    out.writeLong(trip.startMillis());
    out.writeDouble(trip.distance());
    out.writeFloat(trip.rating());
    out.writeBoolean(trip.paid());
    out.writeInt(trip.fareCents());
  }

  private Trip read(DataInput in) throws IOException {
    return new Trip(
        in.readLong(),
        readString(in),
        readString(in),
        readString(in),
        in.readInt(),
        in.readLong(),
        in.readDouble(),
        in.readFloat(),
        in.readBoolean(),
        in.readInt());
  }

  static class Writ extends HandWrittenFormat {
    private final DataOutputBuffer output = new DataOutputBuffer();
    private final DataInputBuffer input = new DataInputBuffer();

    @Override
    void writeString(DataOutput out, String text) throws IOException {
      Text.writeString(out, text);
    }

    @Override
    String readString(DataInput in) throws IOException {
      return Text.readString(in);
    }

    @Override
    DataOutput emptyOutput() {
      return output.reset();
    }

    @Override
    DataInput inputOfWhatWasWritten() {
      input.reset(output.getData(), output.getLength());
      return input;
    }
  }

  /** Many Writables use DataOutput's own strings. */
  static final class WritWithUtf extends Writ {
    @Override
    void writeString(DataOutput out, String text) throws IOException {
      out.writeUTF(text);
    }

    @Override
    String readString(DataInput in) throws IOException {
      return in.readUTF();
    }
  }

  static final class Hadoop extends HandWrittenFormat {
    private final org.apache.hadoop.io.DataOutputBuffer output =
        new org.apache.hadoop.io.DataOutputBuffer();
    private final org.apache.hadoop.io.DataInputBuffer input =
        new org.apache.hadoop.io.DataInputBuffer();

    @Override
    void writeString(DataOutput out, String text) throws IOException {
      org.apache.hadoop.io.Text.writeString(out, text);
    }

    @Override
    String readString(DataInput in) throws IOException {
      return org.apache.hadoop.io.Text.readString(in);
    }

    @Override
    DataOutput emptyOutput() {
      return output.reset();
    }

    @Override
    DataInput inputOfWhatWasWritten() {
      input.reset(output.getData(), output.getLength());
      return input;
    }
  }
}
