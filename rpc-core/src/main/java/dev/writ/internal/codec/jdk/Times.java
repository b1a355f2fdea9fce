package dev.writ.internal.codec.jdk;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** The parts of dates and times. The larger unit comes first, so that bytes can be compared. */
final class Times {
  private Times() {}

  static void writeDate(DataOutput out, LocalDate date) throws IOException {
    out.writeInt(date.getYear());
    out.writeByte(date.getMonthValue());
    out.writeByte(date.getDayOfMonth());
  }

  static LocalDate readDate(DataInput in) throws IOException {
    return LocalDate.of(in.readInt(), in.readByte(), in.readByte());
  }

  static void writeTime(DataOutput out, LocalTime time) throws IOException {
    out.writeLong(time.toNanoOfDay());
  }

  static LocalTime readTime(DataInput in) throws IOException {
    return LocalTime.ofNanoOfDay(in.readLong());
  }

  static void writeDateTime(DataOutput out, LocalDateTime dateTime) throws IOException {
    writeDate(out, dateTime.toLocalDate());
    writeTime(out, dateTime.toLocalTime());
  }

  static LocalDateTime readDateTime(DataInput in) throws IOException {
    return LocalDateTime.of(readDate(in), readTime(in));
  }

  static void writeOffset(DataOutput out, ZoneOffset offset) throws IOException {
    out.writeInt(offset.getTotalSeconds());
  }

  static ZoneOffset readOffset(DataInput in) throws IOException {
    return ZoneOffset.ofTotalSeconds(in.readInt());
  }

  static void writeZone(DataOutput out, ZoneId zone) throws IOException {
    Names.write(out, zone.getId());
  }

  static ZoneId readZone(DataInput in) throws IOException {
    return ZoneId.of(Names.read(in));
  }
}
