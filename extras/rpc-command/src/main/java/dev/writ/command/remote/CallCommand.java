package dev.writ.command.remote;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.writ.client.RpcClient;
import dev.writ.command.json.FromJson;
import dev.writ.command.json.JsonText;
import dev.writ.command.json.ToJson;
import dev.writ.internal.codec.classes.Access;
import dev.writ.internal.protocol.ProtocolId;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.protocol.Signature;
import dev.writ.internal.schema.Schema;
import dev.writ.rpc.Catalog;
import dev.writ.rpc.RpcException;
import dev.writ.rpc.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Calls any method, through an ordinary proxy for the user's interface or for a stand-in. */
@Command(
    name = "call",
    description = {
      "Call a method, with arguments and results in JSON.",
      "A streamed result is printed an item a line, as it arrives. The items of a stream parameter are read from standard input.",
      "An InputStream is read from @FILE or standard input, and written to standard output."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  writ call localhost:9000 Greeter.greet world",
      "  writ call localhost:9000 'Store.put(String, long)' key 7",
      "  writ call localhost:9000 Shapes.add '{\"Circle\": {\"radius\": 2}}'",
      "  writ call localhost:9000 Log.append < entries.jsonl",
      "  writ call localhost:9000 Store.download photo > photo.jpg",
      "  writ call -cp 'lib/*' hadoop://localhost:8021 org.acme.JobProtocol.status 12"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class CallCommand extends ServerCommand {
  @Parameters(
      index = "1",
      paramLabel = "PROTOCOL.METHOD",
      description = "As 'writ describe' shows them. Add (TYPE, ...) to choose an overload.")
  String method;

  @Parameters(
      index = "2..*",
      paramLabel = "JSON",
      description = "One for each parameter. A plain word is a string, and @FILE reads a file.")
  List<String> arguments = new ArrayList<>();

  @Mixin UserClasses classes;

  /**
   * Why the stream from standard input broke off, which the call would report as a cancellation.
   */
  private volatile @Nullable IllegalArgumentException badInput;

  @Override
  void configure(RpcClient.Builder builder) throws IOException {
    classes.open();
    classes.applyTo(builder, Set.of());
  }

  @Override
  int run() throws IOException {
    MethodName name = MethodName.parse(method);
    List<Argument> given = new ArrayList<>();
    for (String argument : arguments) {
      given.add(new Argument(argument, given.size() + 1));
    }
    Thread thread = Thread.currentThread();
    ClassLoader outer = thread.getContextClassLoader();
    thread.setContextClassLoader(classes.loader()); // Hadoop finds its configuration through it.
    try {
      invoke(overloadsOf(name).choose(name, given, new FromJson(classes.loader())));
      return 0;
    } catch (NoClassDefFoundError e) {
      throw new IOException(
          "the class " + e.getMessage() + " is needed. Add its jar or folder to --classpath.", e);
    } catch (LinkageError | StackOverflowError e) {
      throw new IOException("cannot load the types of " + name + ": " + e, e);
    } finally {
      thread.setContextClassLoader(outer);
    }
  }

  private Overloads overloadsOf(MethodName name) throws IOException {
    Class<?> own = classes.findInterface(name.protocol());
    if (own == null && onHadoopsWire()) {
      throw new IllegalArgumentException(
          "Hadoop's wire has no descriptions, and --classpath has no interface "
              + name.protocol()
              + ". Give its jar and its full name or, for a Writ server, leave out hadoop://.");
    } else if (own == null) {
      Schema schema = Protocols.of(builtIn(Catalog.class)).find(name.protocol());
      own = classes.findInterface(schema.interfaceName());
      if (own == null || !ProtocolId.of(own).equals(schema.id())) {
        return Overloads.of(schema, classes);
      }
    }
    return Overloads.of(own, classes);
  }

  private void invoke(Overloads.Choice choice) throws IOException {
    RemoteMethod remote = choice.method();
    Set<Class<?>> unused = classes.withoutCodec(choice.protocol(), remote.signature().sentTypes());
    if (!unused.isEmpty()) {
      replaceClient(client -> classes.applyTo(client, unused));
    }
    Object proxy = proxy(choice.protocol());
    @Nullable Object[] all =
        remote.takesStream()
            ? remote.withStream(choice.arguments(), streamFor(choice))
            : choice.arguments();
    try {
      show(Access.open(remote.method()).invoke(proxy, all), remote);
    } catch (ReflectiveOperationException | RuntimeException e) {
      if (badInput != null) {
        throw badInput;
      }
      boolean wrapped =
          e instanceof InvocationTargetException
              || e instanceof CompletionException
              || e instanceof UncheckedIOException;
      Throwable thrown = wrapped ? requireNonNullElse(e.getCause(), e) : e;
      throw RpcException.find(thrown)
          .orElseThrow(() -> new IOException(remote + " threw " + thrown, thrown));
    }
  }

  private void show(@Nullable Object returned, RemoteMethod remote) throws IOException {
    Type type = remote.signature().result();
    Object result = returned instanceof CompletableFuture<?> future ? future.join() : returned;
    if (remote.returnsInputStream()) {
      try (InputStream content = (InputStream) requireNonNull(result)) {
        print(content);
      } catch (IOException e) {
        throw new UncheckedIOException(e); // It is the method's failure, as an item's would be.
      }
    } else if (remote.style() == Signature.Style.STREAM) {
      try (Stream<?> items = Streams.consume((Flow.Publisher<?>) requireNonNull(returned))) {
        boolean read = true;
        for (Iterator<?> each = items.iterator(); read && each.hasNext(); ) {
          read = print(JsonText.format(ToJson.of(each.next(), type)));
        }
      }
    } else if (!remote.isVoid()) {
      print(JsonText.format(ToJson.of(result, type)));
    }
  }

  private Object streamFor(Overloads.Choice choice) throws IOException {
    if (!choice.method().takesInputStream()) {
      return standardInput(choice.method());
    }
    return choice.source() == null ? System.in : choice.source().open();
  }

  private Flow.Publisher<Object> standardInput(RemoteMethod remote) {
    Type type =
        remote.signature().item(remote.signature().parameters().get(remote.streamParameter()));
    FromJson values = new FromJson(classes.loader());
    AtomicLong count = new AtomicLong();
    return Streams.produce(
        items -> {
          try {
            JsonText.parseEach(
                System.in,
                "standard input",
                json -> {
                  String place = "item " + count.incrementAndGet();
                  Object item = values.value(json, type, place);
                  checkArgument(item != null, "%s: a stream cannot hold null", place);
                  items.emit(item);
                });
          } catch (IllegalArgumentException e) {
            badInput = e;
            throw e;
          }
        });
  }
}
