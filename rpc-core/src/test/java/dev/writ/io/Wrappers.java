package dev.writ.io;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Subclasses of the abstract Writables, as a user would write them. */
final class Wrappers {
  private Wrappers() {}

  static final class Versioned extends VersionedWritable {
    private final byte version;
    private final Writable field;

    Versioned(int version, Writable field) {
      this.version = (byte) version;
      this.field = field;
    }

    @Override
    public byte getVersion() {
      return version;
    }

    @Override
    public void write(DataOutput out) throws IOException {
      super.write(out);
      field.write(out);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      super.readFields(in);
      field.readFields(in);
    }
  }

  static final class Compressed extends CompressedWritable {
    private final Writable field;

    Compressed(Writable field) {
      this.field = field;
    }

    @Override
    protected void writeCompressed(DataOutput out) throws IOException {
      field.write(out);
    }

    @Override
    protected void readFieldsCompressed(DataInput in) throws IOException {
      field.readFields(in);
    }
  }

  static final class Generic extends GenericWritable {
    private final Class<?>[] types;

    Generic() {
      this(Generic.class, NullWritable.class);
    }

    Generic(Class<?>... types) {
      this.types = types;
    }

    @Override
    @SuppressWarnings("unchecked")
    protected Class<? extends Writable>[] getTypes() {
      return (Class<? extends Writable>[]) types;
    }
  }

  /** An array of arrays like itself. */
  static final class Tree extends ArrayWritable {
    Tree() {
      super(Tree.class);
    }
  }
}
