module com.acme {
  requires dev.writ.micrometer;
  requires dev.writ.names;
  requires dev.writ.testkit;

  opens com.acme.greeter to
      dev.writ.core;
}
