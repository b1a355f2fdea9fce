package dev.writ.names.protocol;

/** The member could not see a write through. It may yet be applied; send it again to find out. */
public final class UnconfirmedException extends Exception {
  private static final long serialVersionUID = 1;

  public UnconfirmedException(String message) {
    super(message);
  }
}
