/**
 * The registry's state and the commands that change it. Deterministic: no clock, thread or disk.
 */
@NullMarked
package dev.writ.nameserver.registry;

import org.jspecify.annotations.NullMarked;
