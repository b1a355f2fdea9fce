package dev.writ.rpc;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Gives an interface the name and version by which peers know it. Optional. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Protocol {
  /** By default the name of the interface, which then cannot move or be renamed. */
  String name() default "";

  /** Must match exactly on both sides. By default the {@code versionID} constant, or else 1. */
  long version() default -1;
}
