package dev.writ.rpc;

import dev.writ.io.Codec;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares codecs once, for clients, servers, tests and tools alike. On a class, it names that
 * class's codec. On a protocol or a parent of one, it names codecs for any classes in its methods,
 * each for the {@code T} of its {@code Codec<T>}.
 *
 * <p>A codec given to a builder comes first, then the protocol's, then the class's, and then any
 * encoding that Writ has itself.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface UseCodec {
  /** Each has a constructor without parameters, of any visibility, or is a Kotlin object. */
  Class<? extends Codec<?>>[] value();
}
