package io.shardring.proxy;

import io.lettuce.core.resource.Transports;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ServerChannel;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.NetUtil;
import io.shardring.ring.Ring;
import io.shardring.routing.Router;
import io.shardring.settings.InvalidSettingsException;
import io.shardring.settings.ProxySettings;
import io.shardring.settings.ShardringSettings;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/**
 * An open Redis protocol port. Its clients are served on the ring's event loop, so a command changes thread nowhere on its
 * way. Any thread may close it.
 */
public final class RedisProxy implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(RedisProxy.class.getName());

    private final Ring ring;
    private final Clients clients;
    private final Channel listener;
    private final InetSocketAddress address;

    /** Applications get one from {@code Shardring.openProxy}. */
    public RedisProxy(Ring ring, Router router, ProxySettings settings) {
        this.ring = ring;
        clients = new Clients(ring, router, settings);
        InetSocketAddress wanted = new InetSocketAddress(checkedAddress(settings, ring.settings()), settings.port());
        ChannelFuture bound = new ServerBootstrap()
                .group(ring.loop().eventLoop())
                .channel(serverChannel())
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childOption(ChannelOption.RECVBUF_ALLOCATOR, new AdaptiveRecvByteBufAllocator(64, 2048, 256 * 1024))
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        Supplier<SSLEngine> tls = settings.tls();
                        if (tls != null) {
                            channel.pipeline().addLast(new SslHandler(tls.get()));
                        }
                        clients.accept(channel);
                    }
                })
                .bind(wanted)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new InvalidSettingsException(
                    "proxy.port",
                    "Nothing can listen on " + text(wanted) + " ("
                            + bound.cause().getMessage() + ").",
                    "Stop what uses that port, or choose another port or proxy.address.");
        }
        listener = bound.channel();
        address = (InetSocketAddress) listener.localAddress();
        LOG.log(
                System.Logger.Level.INFO,
                "The Redis protocol port is open on " + text(address) + (settings.tls() == null ? "." : ", with TLS."));
    }

    static String text(@Nullable SocketAddress address) {
        return address instanceof InetSocketAddress inet
                ? NetUtil.toSocketAddressString(inet.getAddress().getHostAddress(), inet.getPort())
                : "";
    }

    private static InetAddress checkedAddress(ProxySettings settings, ShardringSettings ring) {
        InetAddress address;
        try {
            address = settings.address() == null
                    ? InetAddress.getLoopbackAddress()
                    : InetAddress.getByName(settings.address());
        } catch (UnknownHostException e) {
            throw new InvalidSettingsException(
                    "proxy.address",
                    "It is neither an IP address nor a known host's name.",
                    "Write one with no port, such as 0.0.0.0.");
        }
        boolean guardedNodes = ring.credentials().password() != null
                || ring.nodes().stream()
                        .anyMatch(node -> node.credentials().password() != null || node.provider() != null);
        if (settings.password() == null && (guardedNodes || !address.isLoopbackAddress())) {
            throw new InvalidSettingsException(
                    "proxy.password",
                    guardedNodes
                            ? "The nodes have passwords, and a port with none would be a way round them."
                            : "The port would be open to other machines with no password.",
                    "Set proxy.password.");
        }
        return address;
    }

    /** It must match the transport that Lettuce has chosen for the event loop. Netty names them all alike. */
    private static Class<? extends ServerChannel> serverChannel() {
        Class<?> socket = Transports.socketChannelClass();
        try {
            return Class.forName(
                            socket.getName().replace("SocketChannel", "ServerSocketChannel"),
                            true,
                            socket.getClassLoader())
                    .asSubclass(ServerChannel.class);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    public int port() {
        return address.getPort();
    }

    /** Takes no more requests, lets those in flight be answered for at most the timeout, and closes the connections. */
    @Override
    public void close() {
        if (listener.isOpen()) {
            listener.close().awaitUninterruptibly();
            ring.loop().await(clients::close);
        }
    }
}
