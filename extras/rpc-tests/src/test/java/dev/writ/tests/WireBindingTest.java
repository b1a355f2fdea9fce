package dev.writ.tests;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.File;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each wire binds a protocol when its proxy is made, and not at the first call. */
class WireBindingTest {
  @RegisterExtension final Loopback rpc = new Loopback();

  interface Names {
    String find(String name);
  }

  interface Files {
    void put(int mode, File file);
  }

  @ParameterizedTest
  @ValueSource(strings = {"127.0.0.1:1", "hadoop://127.0.0.1:1"})
  void anUnsendableTypeIsRefusedEvenIfTheTargetIsInUse(String target) {
    rpc.client().proxy(Names.class, target);
    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> rpc.client().proxy(Files.class, target))
          .withMessageStartingWith("Files.put, parameter 2: java.io.File cannot be sent.");
    }
  }
}
