package dev.writ.internal.classes;

import java.io.IOException;

/**
 * The class policy and nesting depth of the value that this thread is reading. Keeping them with
 * the thread carries them through a user's {@code readFields}, whatever input that passes on.
 * Writers count depth here too, so that they refuse what no reader would accept. Each thread owns
 * its own instance.
 *
 * <pre>{@code
 * ReadScope scope = ReadScope.current();
 * ClassPolicy outer = scope.enter(policy);
 * try { ... } finally { scope.leave(outer); }
 *
 * scope.descend();
 * try { ... } finally { scope.ascend(); }
 * }</pre>
 */
public final class ReadScope {
  public static final int MAX_DEPTH = 100;

  private static final ThreadLocal<ReadScope> CURRENT = ThreadLocal.withInitial(ReadScope::new);

  private ClassPolicy policy = ClassPolicy.standalone();
  private int depth;

  private ReadScope() {}

  public static ReadScope current() {
    return CURRENT.get();
  }

  public ClassPolicy policy() {
    return policy;
  }

  /** Puts a policy in force, and returns the one to hand to {@link #leave}. */
  public ClassPolicy enter(ClassPolicy inner) {
    ClassPolicy outer = policy;
    policy = inner;
    return outer;
  }

  public void leave(ClassPolicy outer) {
    policy = outer;
  }

  /** Goes one level deeper. If this throws, the depth is unchanged. */
  public void descend() throws IOException {
    if (depth >= MAX_DEPTH) {
      throw new IOException(
          "A value is nested more than " + MAX_DEPTH + " levels deep, or contains itself");
    }
    depth++;
  }

  public void ascend() {
    depth--;
  }
}
