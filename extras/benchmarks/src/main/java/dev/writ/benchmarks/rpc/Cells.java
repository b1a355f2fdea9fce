package dev.writ.benchmarks.rpc;

import static dev.writ.benchmarks.rpc.Cell.cell;
import static dev.writ.benchmarks.rpc.Peers.AERON;
import static dev.writ.benchmarks.rpc.Peers.FLOOR;
import static dev.writ.benchmarks.rpc.Peers.HADOOP;
import static dev.writ.benchmarks.rpc.Peers.HADOOP_TO_WRIT;
import static dev.writ.benchmarks.rpc.Peers.RINGS;
import static dev.writ.benchmarks.rpc.Peers.SOCKETS;
import static dev.writ.benchmarks.rpc.Peers.THRIFT;
import static dev.writ.benchmarks.rpc.Peers.THRIFT_VIEWS;
import static dev.writ.benchmarks.rpc.Peers.WRIT_HADOOP_WIRE;
import static dev.writ.benchmarks.rpc.Peers.WRIT_WRITABLES;
import static dev.writ.benchmarks.rpc.load.Loads.ENDLESS;
import static dev.writ.benchmarks.rpc.load.Loads.behind;
import static dev.writ.benchmarks.rpc.load.Loads.callers;
import static dev.writ.benchmarks.rpc.load.Loads.connections;
import static dev.writ.benchmarks.rpc.load.Loads.firstCall;
import static dev.writ.benchmarks.rpc.load.Loads.futures;
import static dev.writ.benchmarks.rpc.load.Loads.idle;
import static dev.writ.benchmarks.rpc.load.Loads.mixed;
import static dev.writ.benchmarks.rpc.load.Loads.steady;
import static dev.writ.benchmarks.rpc.load.Loads.streams;
import static dev.writ.benchmarks.rpc.load.Payload.KIB_64;
import static dev.writ.benchmarks.rpc.load.Payload.LIST;
import static dev.writ.benchmarks.rpc.load.Payload.LONG_ARRAY;
import static dev.writ.benchmarks.rpc.load.Payload.MIB_1;
import static dev.writ.benchmarks.rpc.load.Payload.MIB_32;
import static dev.writ.benchmarks.rpc.load.Payload.NESTED_MAPS;
import static dev.writ.benchmarks.rpc.load.Payload.NON_ASCII;
import static dev.writ.benchmarks.rpc.load.Payload.PURCHASE;
import static dev.writ.benchmarks.rpc.load.Payload.RECORD;
import static dev.writ.benchmarks.rpc.load.Payload.SHORT_STRINGS;
import static dev.writ.benchmarks.rpc.load.Payload.SMALL;

import dev.writ.benchmarks.rpc.load.Condition;
import dev.writ.benchmarks.rpc.load.Payload;
import java.util.List;
import java.util.stream.Stream;

/** The rows of the matrix, in the order in which they run. */
final class Cells {
  /** What runs unless the command says otherwise. */
  static final List<Cell> USUAL =
      List.of(
          cell("small", "Small, 64 callers", SMALL, callers(64))
              .alsoRunBy(WRIT_WRITABLES, HADOOP, HADOOP_TO_WRIT, FLOOR),
          cell("lone", "Small, 1 caller", SMALL, callers(1))
              .judgedBy(Metric.P50, Metric.CPU_PER_CALL, Metric.SERVER_CPU)
              .alsoRunBy(HADOOP, HADOOP_TO_WRIT, SOCKETS, FLOOR),
          cell("three", "Small, 3 callers", SMALL, callers(3)).alsoRunBy(FLOOR),
          cell("eight", "Small, 8 callers", SMALL, callers(8)).alsoRunBy(FLOOR),
          cell("intercepted", "Small, 64 callers, intercepted", SMALL, callers(64))
              .under(Condition.INTERCEPTED),
          cell("futures", "Small, 256 futures", SMALL, futures(256)).needing(Feature.MULTIPLEXING),
          cell("record", "Record, 64 callers", RECORD, callers(64)),
          cell("record-futures", "Record, 256 futures", RECORD, futures(256))
              .needing(Feature.MULTIPLEXING),
          cell("list", "List of 100 records, 64 callers", LIST, callers(64)),
          cell("order", "Order with 10 beans, 64 callers", PURCHASE, callers(64)),
          cell("stream", "Stream of small items", SMALL, streams(1, 100_000))
              .needing(Feature.STREAMS),
          farStream("far", "64 KiB items", KIB_64),
          farStream("far-small", "small items", SMALL),
          cell("strings", "1,000 short strings, 64 callers", SHORT_STRINGS, callers(64)),
          cell("maps", "10 maps of 10 entries, 64 callers", NESTED_MAPS, callers(64)),
          cell("longs", "Array of 1,000 longs, 64 callers", LONG_ARRAY, callers(64)),
          cell("non-ascii", "Non-ASCII text, 64 callers", NON_ASCII, callers(64)),
          cell("64k", "64 KiB, 64 callers", KIB_64, callers(64)).alsoRunBy(THRIFT_VIEWS),
          cell("1m", "1 MiB, 64 callers", MIB_1, callers(64)).alsoRunBy(THRIFT_VIEWS),
          cell("behind", "Slowest small call beside 32 MiB", SMALL, behind(MIB_32))
              .needing(Feature.MULTIPLEXING)
              .judgedBy(Metric.P50),
          cell("steady", "Steady 1,000 calls/s", SMALL, steady(1000)).judgedBy(Metric.CPU_PER_CALL),
          cell("idle", "Idle", SMALL, idle()).judgedBy(Metric.CPU_SHARE),
          cell("sleep", "Handlers sleep 1 ms, 64 callers", SMALL, callers(64))
              .under(Condition.SLEEPING_HANDLERS)
              .needing(Feature.BLOCKING_HANDLERS),
          mixedCell("mixed", "4 whose handlers sleep", 4, Condition.SOME_HANDLERS_SLEEP),
          mixedCell("mixed-cpu", "1 whose handler computes", 1, Condition.SOME_HANDLERS_COMPUTE),
          cell("busy", "Cores kept busy, 64 callers", SMALL, callers(64))
              .under(Condition.BUSY_CORES),
          cell("busy-lone", "Cores kept busy, 1 caller", SMALL, callers(1))
              .under(Condition.BUSY_CORES),
          cell("virtual", "Small, 64 virtual callers", SMALL, callers(64))
              .under(Condition.VIRTUAL_CALLERS),
          cell("virtual-handlers", "Virtual callers and handlers", SMALL, callers(64))
              .under(Condition.VIRTUAL_HANDLERS)
              .needing(Feature.CHOICE_OF_EXECUTOR),
          cell("connections", "1,000 connections, 64 callers", SMALL, connections(1000, 64)),
          cell("one-core", "One core, 64 callers", SMALL, callers(64)).under(Condition.ONE_CORE),
          cell("one-core-lone", "One core, 1 caller", SMALL, callers(1)).under(Condition.ONE_CORE),
          cell("nio", "NIO, 64 callers", SMALL, callers(64))
              .under(Condition.NIO)
              .needing(Feature.NETTY),
          cell("tls", "TLS, 64 callers", SMALL, callers(64))
              .under(Condition.TLS)
              .needing(Feature.TLS),
          cell("tls-lone", "TLS, 1 caller", SMALL, callers(1))
              .under(Condition.TLS)
              .needing(Feature.TLS),
          cell("jdk-tls", "The JDK's TLS, 64 callers", SMALL, callers(64))
              .under(Condition.JDK_TLS)
              .needing(Feature.TLS),
          cell("start", "Launch to first reply", SMALL, firstCall())
              .under(Condition.COLD)
              .judgedBy(Metric.P50));

  /** Each kind of call from 1, 8 and 64 callers, first in the clear and then over TLS. */
  static final List<Cell> BREADTH =
      Stream.concat(everyKindOfCall(), everyKindOfCall().map(Cell::overTls)).toList();

  /** Thrift runs some over TCP as well, in case that is its better way within a host. */
  static final List<Cell> LOCAL =
      List.of(
          local("lone").alsoRunBy(THRIFT, RINGS, AERON),
          local("three").alsoRunBy(THRIFT, RINGS, AERON),
          local("eight").alsoRunBy(THRIFT, RINGS, AERON),
          local("small"),
          cell("64k-lone", "64 KiB, 1 caller", KIB_64, callers(1))
              .overUnixSockets()
              .alsoRunBy(THRIFT, RINGS),
          cell("1m-lone", "1 MiB, 1 caller", MIB_1, callers(1))
              .overUnixSockets()
              .alsoRunBy(THRIFT, RINGS),
          local("steady"),
          local("idle"),
          local("busy"),
          local("busy-lone"),
          local("one-core"),
          local("one-core-lone"));

  static final List<Cell> ALL = Stream.of(USUAL, BREADTH, LOCAL).flatMap(List::stream).toList();

  private Cells() {}

  static Cell named(String name) {
    return Names.find(name, ALL, Cell::name);
  }

  private static Cell local(String usual) {
    return Names.find(usual, USUAL, Cell::name).overUnixSockets();
  }

  private static Cell farStream(String name, String items, Payload payload) {
    return cell(name, "Stream of " + items + ", 50 ms round trip", payload, streams(1, ENDLESS))
        .under(Condition.LONG_LINK)
        .needing(Feature.STREAMS)
        .alsoRunBy(SOCKETS);
  }

  /** Writ's records have a slow method of their own, and its Writables one method for all. */
  private static Cell mixedCell(String name, String others, int slowThreads, Condition condition) {
    return cell(name, "4 callers beside " + others, SMALL, mixed(4, slowThreads))
        .under(condition)
        .needing(Feature.BLOCKING_HANDLERS, Feature.DISPATCH)
        .judgedBy(Metric.P99, Metric.P50, Metric.RATE)
        .alsoRunBy(WRIT_WRITABLES);
  }

  private static Stream<Cell> everyKindOfCall() {
    return Stream.of(1, 8, 64)
        .flatMap(
            n ->
                Stream.of(
                    cell("blocking-" + n, "Blocking calls, " + n + " at once", SMALL, callers(n)),
                    cell("futures-" + n, "Futures, " + n + " at once", SMALL, futures(n))
                        .needing(Feature.MULTIPLEXING),
                    cell(
                            "streams-" + n,
                            "Streams of 100, " + n + " at once",
                            SMALL,
                            streams(n, 100))
                        .needing(Feature.STREAMS)))
        .map(cell -> cell.alsoRunBy(WRIT_HADOOP_WIRE));
  }
}
