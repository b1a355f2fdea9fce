/** Runs services under test, breaks their network and checks Writables and protocols. */
@NullMarked
package dev.writ.testkit;

import org.jspecify.annotations.NullMarked;
