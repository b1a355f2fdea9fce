/** Metrics and traces of calls, through Micrometer. */
@SuppressWarnings("requires-transitive-automatic") // Micrometer's manifests fix these names.
module dev.writ.micrometer {
  requires transitive dev.writ.client;
  requires transitive dev.writ.server;
  requires transitive micrometer.commons;
  requires transitive micrometer.core;
  requires transitive micrometer.observation;

  exports dev.writ.micrometer;
}
