/** The protocol between the name client and the name server. Applications use the client. */
@NullMarked
package dev.writ.names.protocol;

import org.jspecify.annotations.NullMarked;
