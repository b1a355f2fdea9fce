package dev.writ.command.remote;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import dev.writ.client.RpcClient;
import dev.writ.internal.call.SharedSettings;
import dev.writ.internal.codec.classes.Access;
import dev.writ.internal.codec.classes.MessageCodec;
import dev.writ.internal.codec.classes.WireNames;
import dev.writ.internal.codec.classes.WritableType;
import dev.writ.internal.codec.jdk.JdkValue;
import dev.writ.internal.codec.value.Kind;
import dev.writ.internal.codec.value.Values;
import dev.writ.internal.codec.value.WireType;
import dev.writ.internal.protocol.ProtocolModel;
import dev.writ.io.Codec;
import dev.writ.rpc.UseCodec;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The options {@code --classpath}, {@code --codec} and {@code --allow-package}, and the classes
 * that they load.
 */
final class UserClasses {
  @Option(
      names = {"--classpath", "-cp"},
      paramLabel = "PATH",
      description =
          "Jars and folders, as for java, with Writables, protobuf messages, codecs or the interface.")
  String classpath = "";

  @Option(
      names = "--codec",
      paramLabel = "TYPE=CODEC",
      description =
          "The class of a Codec on --classpath, for a type whose @UseCodec does not name one.")
  Map<String, String> codecs = new LinkedHashMap<>();

  @Option(
      names = "--allow-package",
      paramLabel = "NAME",
      description = "Accept this package's Writables in results, though no signature names them.")
  List<String> packages = new ArrayList<>();

  private final Map<Class<?>, Codec<?>> given = new LinkedHashMap<>();
  private ClassLoader loader = UserClasses.class.getClassLoader();

  /** Opens the class path, and makes the codecs. */
  void open() throws IOException {
    List<URL> urls = new ArrayList<>();
    for (String entry : Splitter.on(File.pathSeparatorChar).omitEmptyStrings().split(classpath)) {
      for (Path path : expand(entry)) {
        urls.add(path.toUri().toURL());
      }
    }
    loader = new URLClassLoader(urls.toArray(URL[]::new), loader);
    for (Map.Entry<String, String> codec : codecs.entrySet()) {
      given.put(require(codec.getKey()), create(require(codec.getValue())));
    }
  }

  /** Tells a client about codecs and packages. */
  @SuppressWarnings("unchecked") // The client checks each value that a codec gives.
  void applyTo(RpcClient.Builder client, Set<Class<?>> unused) {
    codecsWith(unused)
        .forEach((type, codec) -> client.codec((Class<Object>) type, (Codec<Object>) codec));
    packages.forEach(client::allowPackage);
  }

  private Map<Class<?>, Codec<?>> codecsWith(Set<Class<?>> unused) {
    Map<Class<?>, Codec<?>> all = new LinkedHashMap<>(given);
    unused.forEach(type -> all.put(type, MissingCodecs.PLACEHOLDER));
    return all;
  }

  private Values valuesWith(Set<Class<?>> unused) {
    SharedSettings settings = new SharedSettings();
    codecsWith(unused).forEach(settings::codec);
    return settings.values();
  }

  /** As for java, an entry that does not exist is passed over. */
  private static List<Path> expand(String entry) throws IOException {
    if (!entry.endsWith("*")) {
      return List.of(Path.of(entry));
    }
    Path folder = Path.of(entry.substring(0, entry.length() - 1));
    List<Path> jars = new ArrayList<>();
    if (Files.isDirectory(folder)) {
      try (DirectoryStream<Path> found = Files.newDirectoryStream(folder, "*.{jar,JAR}")) {
        found.forEach(jars::add);
      }
    }
    Collections.sort(jars);
    return jars;
  }

  private static Codec<?> create(Class<?> codecClass) {
    try {
      return (Codec<?>) Access.open(codecClass.getDeclaredConstructor()).newInstance();
    } catch (ReflectiveOperationException | ClassCastException e) {
      throw new IllegalArgumentException(
          codecClass.getName()
              + " must be a Codec with a constructor of no arguments: "
              + Throwables.getRootCause(e),
          e);
    }
  }

  ClassLoader loader() {
    return loader;
  }

  /** Whether a method's types can be sent is left to the caller. */
  ProtocolModel modelOf(Class<?> protocol, Set<Class<?>> unused) {
    return new ProtocolModel(protocol, valuesWith(unused));
  }

  /** The classes that lack a codec, other than those that the needed types reach. */
  Set<Class<?>> withoutCodec(Class<?> protocol, List<Type> needed) {
    List<Type> all =
        modelOf(protocol, Set.of()).methods().stream()
            .flatMap(method -> method.signature().sentTypes().stream())
            .distinct()
            .toList();
    return new MissingCodecs(protocol, valuesWith(Set.of())).find(all, needed);
  }

  /** An interface that the user has brought, if there is one of this name. */
  @Nullable Class<?> findInterface(String name) {
    Class<?> type = classpath.isEmpty() ? null : find(name);
    return type != null && type.isInterface() ? type : null;
  }

  /**
   * The class behind a Writable or a codec's type that a server has named. It is not initialized.
   */
  Class<?> classOf(WireType opaque) {
    JdkValue<?> value = opaque.jdkValue();
    if (value != null) {
      return value.type();
    }
    String name = opaque.name();
    if (opaque.kind() == Kind.CODEC && !codecs.containsKey(name) && !bringsItsCodec(find(name))) {
      throw new IllegalArgumentException(
          "%s travels by a codec. Give --classpath and --codec %s=CLASS. A protobuf message, or a codec that @UseCodec names, needs only --classpath."
              .formatted(name, name));
    }
    Class<?> builtIn = opaque.kind() == Kind.WRITABLE ? WireNames.builtIn(name) : null;
    Class<?> type = builtIn != null ? builtIn : require(name);
    if (opaque.kind() == Kind.WRITABLE && !WritableType.isWritable(type)) {
      throw new IllegalArgumentException(
          name + " is a Writable on the server, but not on --classpath");
    } else if (!Modifier.isPublic(type.getModifiers())) {
      // The generated interface is in another package, so its proxy cannot use this class.
      throw new IllegalArgumentException(
          name + " is not public. Add the protocol's interface to --classpath.");
    }
    return type;
  }

  private static boolean bringsItsCodec(@Nullable Class<?> type) {
    return type != null
        && (type.isAnnotationPresent(UseCodec.class) || MessageCodec.of(type) != null);
  }

  private Class<?> require(String name) {
    Class<?> type = find(name);
    if (type == null) {
      throw new IllegalArgumentException(
          "the class " + name + " is needed. Add its jar or folder to --classpath.");
    }
    return type;
  }

  private @Nullable Class<?> find(String name) {
    try {
      return Class.forName(name, false, loader);
    } catch (ClassNotFoundException absent) {
      return null;
    }
  }
}
