/** Records and classes as named fields: which they have, and how an instance is made of them. */
@NullMarked
package dev.writ.internal.codec.fields;

import org.jspecify.annotations.NullMarked;
