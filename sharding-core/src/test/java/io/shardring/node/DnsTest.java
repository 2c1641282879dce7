package io.shardring.node;

import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.api.sync.RedisCommands;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.handler.codec.dns.DatagramDnsQuery;
import io.netty.handler.codec.dns.DatagramDnsQueryDecoder;
import io.netty.handler.codec.dns.DatagramDnsResponse;
import io.netty.handler.codec.dns.DatagramDnsResponseEncoder;
import io.netty.handler.codec.dns.DefaultDnsRawRecord;
import io.netty.handler.codec.dns.DnsQuestion;
import io.netty.handler.codec.dns.DnsRecordType;
import io.netty.handler.codec.dns.DnsSection;
import io.netty.resolver.dns.DnsAddressResolverGroup;
import io.netty.resolver.dns.SingletonDnsServerAddressStreamProvider;
import io.netty.util.NetUtil;
import io.shardring.RingStatus;
import io.shardring.Shardring;
import io.shardring.error.NodeUnavailableException;
import io.shardring.settings.LettuceSettings;
import io.shardring.settings.ShardringSettings;
import io.shardring.testing.RedisServer;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Runs the ring's own resolver, changed only in which name server it asks. */
class DnsTest {
    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "It needs a second loopback address")
    void aNodeIsFoundAtItsNewAddressAfterAFailureWhateverTheOldAnswersTimeToLive() {
        try (NameServer dns = new NameServer("127.0.0.2");
                RedisServer moved = RedisServer.start();
                RedisServer old = RedisServer.start("--bind", "127.0.0.2", "--port", "" + moved.port());
                Shardring ring = Shardring.create(ShardringSettings.builder()
                        .nodes("redis.test:" + moved.port())
                        .lettuce(LettuceSettings.DEFAULTS.withResources(
                                resources -> resources.addressResolverGroup(dns.resolver())))
                        .build())) {
            RedisCommands<String, String> redis = ring.connect().sync();
            redis.set("k", "old");
            assertThat(moved.keys()).isEmpty();

            old.kill();
            eventually().until(() -> ring.status().nodes().get(0).status() == RingStatus.Status.DOWN);
            dns.answer = "127.0.0.1";

            eventually().ignoreException(NodeUnavailableException.class).until(() -> redis.set("k", "new") != null);
            assertThat(moved.direct().get("k")).isEqualTo("new");
        }
    }

    /** Gives one IPv4 address for every name, which may be cached for a day. */
    private static final class NameServer extends SimpleChannelInboundHandler<DatagramDnsQuery>
            implements AutoCloseable {
        private final EventLoopGroup thread = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
        private final Channel channel;
        volatile String answer;

        NameServer(String answer) {
            this.answer = answer;
            channel = new Bootstrap()
                    .group(thread)
                    .channel(NioDatagramChannel.class)
                    .handler(new DatagramDnsQueryDecoder())
                    .bind("127.0.0.1", 0)
                    .syncUninterruptibly()
                    .channel();
            channel.pipeline().addLast(new DatagramDnsResponseEncoder(), this);
        }

        DnsAddressResolverGroup resolver() {
            return new DnsAddressResolverGroup(Dialer.uncachedDns()
                    .nameServerProvider(
                            new SingletonDnsServerAddressStreamProvider((InetSocketAddress) channel.localAddress())));
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, DatagramDnsQuery query) {
            DnsQuestion question = query.recordAt(DnsSection.QUESTION);
            DatagramDnsResponse response = new DatagramDnsResponse(query.recipient(), query.sender(), query.id())
                    .addRecord(DnsSection.QUESTION, question);
            if (question.type() == DnsRecordType.A) {
                response.addRecord(
                        DnsSection.ANSWER,
                        new DefaultDnsRawRecord(
                                question.name(),
                                DnsRecordType.A,
                                TimeUnit.DAYS.toSeconds(1),
                                Unpooled.wrappedBuffer(NetUtil.createByteArrayFromIpAddressString(answer))));
            }
            context.writeAndFlush(response);
        }

        @Override
        public void close() {
            thread.shutdownGracefully(0, 2, TimeUnit.SECONDS).syncUninterruptibly();
        }
    }
}
