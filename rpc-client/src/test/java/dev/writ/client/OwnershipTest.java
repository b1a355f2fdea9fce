package dev.writ.client;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Proxy;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class OwnershipTest {
  public interface Pinger {
    void ping();
  }

  @Test
  void onlyItsEventLoopMayUseARouter() throws Exception {
    try (RpcClient client = RpcClient.builder().build()) {
      Pinger proxy = client.proxy(Pinger.class, "127.0.0.1:1");
      TargetRouter router = ((Stub) Proxy.getInvocationHandler(proxy)).routers.router();
      assertThatThrownBy(() -> router.find(1)).isInstanceOf(AssertionError.class);
      CompletableFuture.runAsync(() -> router.find(1), router.mailbox).get(30, SECONDS);
    }
  }
}
