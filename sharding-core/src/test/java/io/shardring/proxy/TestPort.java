package io.shardring.proxy;

import static io.shardring.testing.TestRing.eventually;

import io.shardring.settings.ProxySettings;
import io.shardring.testing.TestRing;
import io.shardring.testing.Wire;
import java.util.ArrayList;
import java.util.List;

/** A port on a test's ring, and its clients. For an {@code @AutoClose} field. */
final class TestPort implements AutoCloseable {
    static final ProxySettings DEFAULTS = ProxySettings.onPort(0);

    private final TestRing ring;
    private final List<Wire> clients = new ArrayList<>();
    private RedisProxy proxy;

    TestPort(TestRing ring) {
        this.ring = ring;
    }

    /** In place of the defaults. */
    RedisProxy open(ProxySettings settings) {
        proxy = ring.ring().openProxy(settings);
        return proxy;
    }

    int number() {
        return (proxy == null ? open(DEFAULTS) : proxy).port();
    }

    Wire connect() {
        clients.add(new Wire(number()));
        return clients.get(clients.size() - 1);
    }

    /** Waits until this many commands are blocked on the nodes. */
    void awaitBlocked(int count) {
        eventually().until(() -> ring.total("blocked_clients") == count);
    }

    @Override
    public void close() {
        clients.forEach(Wire::close);
        if (proxy != null) {
            proxy.close();
        }
    }
}
