package io.shardring.spring;

import io.shardring.proxy.RedisProxy;
import io.shardring.settings.ProxySettings;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.util.Assert;

/**
 * The ring's Redis protocol port, open while the application runs. Like a web server, it keeps the JVM alive meanwhile.
 * Any thread may use it.
 */
public final class ShardringProxy implements SmartLifecycle {
    /** That of Boot's web server: the factory, in phase 0, starts before it and stops after it. */
    private static final int PHASE = DEFAULT_PHASE - 2048;

    private final ShardringConnectionFactory factory;
    private final ProxySettings settings;
    private volatile @Nullable Open open;

    private record Open(RedisProxy proxy, CompletableFuture<Boolean> closed) {}

    public ShardringProxy(ShardringConnectionFactory factory, ProxySettings settings) {
        this.factory = factory;
        this.settings = settings;
    }

    /**
     * The port that it listens on. If the setting is 0, each start takes a free one.
     *
     * @throws IllegalStateException if it is not running
     */
    public int getPort() {
        Open current = open;
        Assert.state(current != null, "The Redis protocol port is not open. Start the application first.");
        return current.proxy.port();
    }

    /**
     * Opens the port.
     *
     * @throws io.shardring.settings.InvalidSettingsException if it needs a password and has none, or cannot listen
     */
    @Override
    public synchronized void start() {
        if (open != null) {
            return;
        }
        Open opened = new Open(factory.getShardring().openProxy(settings), new CompletableFuture<>());
        open = opened;
        // The ring's own threads are daemons.
        Thread keepAlive = new Thread(opened.closed::join, "shardring-proxy-" + opened.proxy.port());
        keepAlive.setDaemon(false);
        keepAlive.start();
    }

    @Override
    public synchronized void stop() {
        Open current = open;
        if (current == null) {
            return;
        }
        open = null;
        try {
            current.proxy.close();
        } finally {
            current.closed.complete(true);
        }
    }

    @Override
    public boolean isRunning() {
        return open != null;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }
}
