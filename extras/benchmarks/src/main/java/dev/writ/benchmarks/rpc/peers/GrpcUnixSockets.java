package dev.writ.benchmarks.rpc.peers;

import io.grpc.InsecureChannelCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollDomainSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.unix.DomainSocketAddress;
import io.grpc.netty.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import java.nio.file.Path;

/** gRPC's builders for a Unix socket, which must be given epoll's channels and threads. */
final class GrpcUnixSockets {
  @SuppressWarnings(
      "deprecation") // Unlike its successor, it is in every Netty that gRPC has shaded.
  private static final EventLoopGroup LOOPS =
      new EpollEventLoopGroup(new DefaultThreadFactory("grpc-unix", /* daemon= */ true));

  private GrpcUnixSockets() {}

  static NettyServerBuilder server(Path socket) {
    return NettyServerBuilder.forAddress(new DomainSocketAddress(socket.toFile()))
        .channelType(EpollServerDomainSocketChannel.class)
        .withChildOption(ChannelOption.SO_KEEPALIVE, null)
        .bossEventLoopGroup(LOOPS)
        .workerEventLoopGroup(LOOPS);
  }

  static NettyChannelBuilder channel(Path socket) {
    return NettyChannelBuilder.forAddress(
            new DomainSocketAddress(socket.toFile()), InsecureChannelCredentials.create())
        .channelType(EpollDomainSocketChannel.class, DomainSocketAddress.class)
        .withOption(ChannelOption.SO_KEEPALIVE, null)
        .overrideAuthority("localhost")
        .eventLoopGroup(LOOPS);
  }
}
