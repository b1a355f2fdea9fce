package dev.writ.internal.threads;

/**
 * Tries a caller's stack before the caller touches state that it shares with others. An overflow in
 * the middle of a post or of a loop's turn would break their calls.
 */
public final class StackRoom {
  private static final int FRAMES_TO_POST = 96;
  private static final int FRAMES_TO_TURN = 512;

  private StackRoom() {}

  /** Throws the {@link StackOverflowError} now, if posting a task would. */
  public static void checkForPost() {
    descend(FRAMES_TO_POST);
  }

  static boolean allowsTurn() {
    try {
      descend(FRAMES_TO_TURN);
      return true;
    } catch (StackOverflowError e) {
      return false;
    }
  }

  /** Java has no way to ask how much stack is left. */
  private static void descend(int frames) {
    if (frames > 0) {
      descend(frames - 1);
    }
  }
}
