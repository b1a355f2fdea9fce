/**
 * Encryption, authentication and authorization. Start at {@link ServerSecurity} and {@link
 * ClientSecurity}.
 */
@NullMarked
package dev.writ.security;

import org.jspecify.annotations.NullMarked;
