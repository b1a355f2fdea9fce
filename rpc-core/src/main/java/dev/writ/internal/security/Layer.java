package dev.writ.internal.security;

import javax.security.sasl.SaslException;

/** The integrity or privacy that a SASL exchange agreed on. */
record Layer(Transform wrap, Transform unwrap) {
  interface Transform {
    byte[] apply(byte[] bytes, int offset, int length) throws SaslException;
  }
}
