package dev.writ.internal.codec.value;

import java.io.IOException;

/** The sorts of type that a description can name. The ordinal is the byte sent: only append. */
public enum Kind {
  VOID("Void", 0),
  BOOLEAN("boolean", 1),
  BYTE("byte", 1),
  SHORT("short", 2),
  CHAR("char", 2),
  INT("int", 4),
  LONG("long", 8),
  FLOAT("float", 4),
  DOUBLE("double", 8),
  BOX("box", 0),
  STRING("String", 0),
  INSTANT("Instant", 12),
  DURATION("Duration", 12),
  UUID("UUID", 16),
  BUFFER("ByteBuffer", 0),
  ARRAY("array", 0),
  LIST("List", 0),
  SET("Set", 0),
  MAP("Map", 0),
  OPTIONAL("Optional", 0),
  WRITABLE("Writable", 0),
  CODEC("codec", 0),
  ENUM("enum", 0),
  RECORD("record", 0),
  SEALED("sealed", 0);

  private static final Kind[] BY_CODE = values();

  final String label;

  /** How many bytes a value takes, where that is fixed. */
  final int width;

  Kind(String label, int width) {
    this.label = label;
    this.width = width;
  }

  static Kind ofCode(int code) throws IOException {
    if (code >= BY_CODE.length) {
      throw new IOException("no kind of type has the code " + code);
    }
    return BY_CODE[code];
  }

  @SuppressWarnings("EnumOrdinal")
  int code() {
    return ordinal();
  }

  /** Whether values are never null, and so go without a presence byte. */
  public boolean isPrimitive() {
    return compareTo(BOOLEAN) >= 0 && compareTo(DOUBLE) <= 0;
  }

  /** Whether a value holds no other, and no user's code reads it. */
  boolean isLeaf() {
    return compareTo(BUFFER) <= 0;
  }

  /** Whether a value is a count and that many elements. Each such kind can stand for another. */
  public boolean isSequence() {
    return this == ARRAY || this == LIST || this == SET;
  }

  /** Whether the type has members, and so is defined once in a description and then referred to. */
  public boolean isDefined() {
    return this == ENUM || this == RECORD || this == SEALED;
  }

  /** Whether the bytes come from a class that only its name describes. */
  public boolean isOpaque() {
    return this == WRITABLE || this == CODEC;
  }

  /** Whether a sealed type can have a subtype of this kind. */
  public boolean canBeSubtype() {
    return this == RECORD || this == ENUM || isOpaque();
  }

  /** How many type arguments the type has. */
  public int arity() {
    return switch (this) {
      case BOX, ARRAY, LIST, SET, OPTIONAL -> 1;
      case MAP -> 2;
      default -> 0;
    };
  }
}
