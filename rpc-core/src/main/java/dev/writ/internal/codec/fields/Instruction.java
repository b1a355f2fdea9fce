package dev.writ.internal.codec.fields;

import java.nio.ByteBuffer;

/**
 * One instruction of the JVM, by what it does with the values that {@link ParameterFlow} follows.
 * Chapter 6 of the JVM's specification lists the opcodes.
 *
 * @param operand the index of a local or a constant, or the position that a jump goes to
 * @param next the position of the instruction after it
 */
record Instruction(Effect effect, int operand, int next) {
  enum Effect {
    CONSTANT,
    LOAD,
    STORE,
    POP,
    DUPLICATE,
    CAST,
    ARRAY_LENGTH,
    NEW_ARRAY,
    PUT_ELEMENT,
    GET_FIELD,
    PUT_FIELD,
    TEST_ONE,
    TEST_TWO,
    JUMP,
    RETURN_VALUE,
    LEAVE,
    CALL,
    CALL_EXACTLY,
    CALL_STATIC,
    CALL_DYNAMIC,
    OTHER
  }

  static Instruction at(int at, ByteBuffer code) {
    int opcode = Byte.toUnsignedInt(code.get(at));
    if (opcode >= 1 && opcode <= 15) {
      return new Instruction(Effect.CONSTANT, 0, at + 1);
    } else if (opcode >= 26 && opcode <= 45) {
      return new Instruction(Effect.LOAD, (opcode - 26) % 4, at + 1);
    } else if (opcode >= 59 && opcode <= 78) {
      return new Instruction(Effect.STORE, (opcode - 59) % 4, at + 1);
    }
    int length = lengthOf(opcode, at, code);
    Effect effect = effectOf(opcode);
    int operand =
        switch (effect) {
          case LOAD, STORE -> Byte.toUnsignedInt(code.get(at + 1));
          case TEST_ONE, TEST_TWO, JUMP -> at + code.getShort(at + 1);
          default -> length < 3 ? 0 : code.getChar(at + 1);
        };
    return new Instruction(effect, operand, at + length);
  }

  private static Effect effectOf(int opcode) {
    return switch (opcode) {
      case 16, 17, 18, 19, 20, 178, 187 -> Effect.CONSTANT; // Also getstatic and new.
      case 21, 22, 23, 24, 25 -> Effect.LOAD;
      case 54, 55, 56, 57, 58 -> Effect.STORE;
      case 79, 80, 81, 82, 83, 84, 85, 86 -> Effect.PUT_ELEMENT;
      case 87 -> Effect.POP;
      case 89 -> Effect.DUPLICATE;
      case 153, 154, 155, 156, 157, 158, 198, 199 -> Effect.TEST_ONE;
      case 159, 160, 161, 162, 163, 164, 165, 166 -> Effect.TEST_TWO;
      case 167 -> Effect.JUMP;
      case 172, 173, 174, 175, 176 -> Effect.RETURN_VALUE;
      case 177, 191 -> Effect.LEAVE;
      case 180 -> Effect.GET_FIELD;
      case 181 -> Effect.PUT_FIELD;
      case 182, 185 -> Effect.CALL;
      case 183 -> Effect.CALL_EXACTLY;
      case 184 -> Effect.CALL_STATIC;
      case 186 -> Effect.CALL_DYNAMIC;
      case 188, 189 -> Effect.NEW_ARRAY;
      case 190 -> Effect.ARRAY_LENGTH;
      case 192 -> Effect.CAST;
      default -> Effect.OTHER;
    };
  }

  private static int lengthOf(int opcode, int at, ByteBuffer code) {
    int table = (at + 4) & ~3; // A switch's operands are aligned.
    return switch (opcode) {
      case 16, 18, 21, 22, 23, 24, 25, 54, 55, 56, 57, 58, 169, 188 -> 2;
      case 17, 19, 20, 132, 178, 179, 180, 181, 182, 183, 184, 187, 189, 192, 193, 198, 199 -> 3;
      case 197 -> 4;
      case 185, 186, 200, 201 -> 5;
      case 196 -> Byte.toUnsignedInt(code.get(at + 1)) == 132 ? 6 : 4;
      case 170 -> table - at + 16 + 4 * (code.getInt(table + 8) - code.getInt(table + 4));
      case 171 -> table - at + 8 + 8 * code.getInt(table + 4);
      default -> opcode >= 153 && opcode <= 168 ? 3 : 1;
    };
  }
}
