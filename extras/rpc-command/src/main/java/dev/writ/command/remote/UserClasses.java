package dev.writ.command.remote;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import dev.writ.client.RpcClient;
import dev.writ.internal.call.SharedSettings;
import dev.writ.internal.codec.classes.Access;
import dev.writ.internal.codec.classes.WireNames;
import dev.writ.internal.codec.classes.WritableType;
import dev.writ.internal.codec.jdk.JdkValue;
import dev.writ.internal.codec.value.Kind;
import dev.writ.internal.codec.value.WireType;
import dev.writ.internal.protocol.MethodCoders;
import dev.writ.internal.protocol.ProtocolModel;
import dev.writ.io.Codec;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Modifier;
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
          "Jars and folders, as for java, with hand-written Writables or the interface itself.")
  String classpath = "";

  @Option(
      names = "--codec",
      paramLabel = "TYPE=CODEC",
      description = "The class of a Codec on --classpath, for a type that needs one.")
  Map<String, String> codecs = new LinkedHashMap<>();

  @Option(
      names = "--allow-package",
      paramLabel = "NAME",
      description = "Accept this package's Writables in results, though no signature names them.")
  List<String> packages = new ArrayList<>();

  private final SharedSettings settings = new SharedSettings();
  private ClassLoader loader = UserClasses.class.getClassLoader();

  /** Opens the class path, and tells the client about codecs and packages. */
  void open(RpcClient.Builder client) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (String entry : Splitter.on(File.pathSeparatorChar).omitEmptyStrings().split(classpath)) {
      for (Path path : expand(entry)) {
        urls.add(path.toUri().toURL());
      }
    }
    loader = new URLClassLoader(urls.toArray(URL[]::new), loader);
    for (Map.Entry<String, String> codec : codecs.entrySet()) {
      register(client, require(codec.getKey()), require(codec.getValue()));
    }
    packages.forEach(client::allowPackage);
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

  @SuppressWarnings("unchecked") // The client checks each value that a codec gives.
  private <T> void register(RpcClient.Builder client, Class<T> type, Class<?> codecClass) {
    try {
      Codec<T> codec = (Codec<T>) Access.open(codecClass.getDeclaredConstructor()).newInstance();
      client.codec(type, codec);
      settings.codec(type, codec);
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

  ProtocolModel modelOf(Class<?> protocol) {
    ProtocolModel model = new ProtocolModel(protocol, settings.values());
    MethodCoders.checkSendable(model);
    return model;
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
    if (opaque.kind() == Kind.CODEC && !codecs.containsKey(name)) {
      throw new IllegalArgumentException(
          name + " travels by a codec. Give --classpath and --codec " + name + "=CLASS.");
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
