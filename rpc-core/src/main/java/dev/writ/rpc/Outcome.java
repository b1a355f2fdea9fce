package dev.writ.rpc;

/** Whether the handler of a failed call ran, over all attempts. */
public enum Outcome {
  /** It did not run and never will, so it is safe to call again. */
  NOT_EXECUTED,
  /** It ran. */
  EXECUTED,
  /** It may have run, or may still run. */
  UNKNOWN
}
