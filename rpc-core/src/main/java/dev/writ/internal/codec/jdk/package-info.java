/** The bytes of the JDK's value classes, such as decimals, dates and addresses. */
@NullMarked
package dev.writ.internal.codec.jdk;

import org.jspecify.annotations.NullMarked;
