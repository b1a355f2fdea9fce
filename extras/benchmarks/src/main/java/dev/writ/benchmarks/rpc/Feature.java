package dev.writ.benchmarks.rpc;

/** Something that a cell needs and that not every peer has. */
enum Feature {
  /** Asynchronous calls, many of them on one connection. */
  MULTIPLEXING,
  STREAMS,
  BLOCKING_HANDLERS,
  /** A server that can tell one kind of request from another. */
  DISPATCH,
  CHOICE_OF_EXECUTOR,
  NETTY,
  TLS
}
