/** Runs services under test, breaks their network and checks Writables. */
@NullMarked
package dev.writ.testkit;

import org.jspecify.annotations.NullMarked;
