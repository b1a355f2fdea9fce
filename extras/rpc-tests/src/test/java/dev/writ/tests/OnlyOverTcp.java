package dev.writ.tests;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** Marks a test that looks at addresses or sockets, and so is left out when all run over rings. */
@Retention(RetentionPolicy.RUNTIME)
@DisabledIfSystemProperty(named = "writ.sharing.always", matches = "true")
public @interface OnlyOverTcp {}
