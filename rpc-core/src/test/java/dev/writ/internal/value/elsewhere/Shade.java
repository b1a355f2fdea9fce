package dev.writ.internal.value.elsewhere;

/** An enum outside the package of the protocol. */
public enum Shade {
  DARK
}
