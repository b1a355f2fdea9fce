/** The data directory: whose it is, whether it is sound, and its snapshots. */
@NullMarked
package dev.writ.nameserver.storage;

import org.jspecify.annotations.NullMarked;
