package dev.writ.packaging;

import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Joins blocks of Java into one program. A block holds imports, declarations and statements, each
 * starting at the margin. It becomes an anonymous class inside the block before it, so it sees the
 * names declared so far, and may declare them again.
 */
final class ExampleProgram {
  private static final Pattern DECLARATION =
      Pattern.compile(
          "(@|(public|static|abstract|sealed|(final )?class|interface|record|enum) ).*");
  private static final Pattern TOP_LEVEL_CLASS =
      Pattern.compile("^(?=((public|final|abstract|sealed) )*class )", Pattern.MULTILINE);
  private static final Pattern STRING_OR_COMMENT = Pattern.compile("\"([^\"\\\\]|\\\\.)*\"|//.*");

  private final StringBuilder imports = new StringBuilder();
  private final StringBuilder body = new StringBuilder();
  private int blocks;

  private ExampleProgram() {}

  /** The source of a class {@code Examples}, whose {@code main} runs the statements in order. */
  static String of(String packageName, List<String> blocks) {
    ExampleProgram program = new ExampleProgram();
    blocks.forEach(program::add);
    return """
    package %s;
    %s
    public class Examples { public static void main(String[] args) throws Exception {
    %s%s}}
    """
        .formatted(
            packageName, program.imports, program.body, "}}.runBlock();\n".repeat(program.blocks));
  }

  private void add(String block) {
    StringBuilder members = new StringBuilder();
    StringBuilder statements = new StringBuilder();
    StringBuilder piece = new StringBuilder();
    int depth = 0;
    for (String line : block.lines().toList()) {
      String code = STRING_OR_COMMENT.matcher(line).replaceAll("").strip();
      if (code.isEmpty() && piece.isEmpty()) {
        continue;
      }
      piece.append(line).append('\n');
      depth += CharMatcher.anyOf("({").countIn(code) - CharMatcher.anyOf(")}").countIn(code);
      if (depth == 0 && (code.endsWith(";") || code.endsWith("}"))) {
        String whole = piece.toString();
        if (whole.startsWith("import ")) {
          imports.append(whole);
        } else if (DECLARATION.matcher(whole).lookingAt()) {
          members.append(TOP_LEVEL_CLASS.matcher(whole).replaceFirst("static "));
        } else {
          statements.append(whole);
        }
        piece.setLength(0);
      }
    }
    // What is left is not whole, as the compiler will say.
    statements.append(piece);
    body.append(
        "new Object() {\n%svoid runBlock() throws Exception {\n%s".formatted(members, statements));
    blocks++;
  }
}
