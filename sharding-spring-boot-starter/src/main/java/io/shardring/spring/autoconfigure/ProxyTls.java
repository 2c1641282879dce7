package io.shardring.spring.autoconfigure;

import static io.shardring.spring.autoconfigure.ProxyConfiguration.PREFIX;

import io.shardring.spring.autoconfigure.ShardringProperties.ClientAuth;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.ssl.SslOptions;
import org.springframework.util.StringUtils;

/** Makes the TLS engine for each of the port's connections. Once its bundle is reloaded, new connections use that. */
final class ProxyTls implements Supplier<SSLEngine> {
    private static final String BUNDLE = PREFIX + ".ssl.bundle";

    private final boolean needsClientCertificate;
    private volatile Supplier<SSLEngine> engines;

    private ProxyTls(SslBundle bundle, boolean needsClientCertificate) {
        this.needsClientCertificate = needsClientCertificate;
        engines = checked(bundle, needsClientCertificate);
    }

    /** Null for a port with no TLS. */
    static @Nullable ProxyTls of(ShardringProperties.ProxySsl ssl, ObjectProvider<SslBundles> bundles) {
        boolean need = ssl.clientAuth() == ClientAuth.NEED;
        String name = ssl.bundle();
        if (name == null || !StringUtils.hasText(name)) {
            if (need) {
                throw SetupException.invalid(
                        PREFIX + ".ssl.client-auth", "Client certificates need TLS.", "Set " + BUNDLE + ".");
            }
            return null;
        }
        ProxyTls tls = new ProxyTls(References.bundle(BUNDLE, name.strip(), bundles), need);
        bundles.getObject().addBundleUpdateHandler(name.strip(), tls::reload);
        return tls;
    }

    private void reload(SslBundle bundle) {
        engines = checked(bundle, needsClientCertificate);
    }

    @Override
    public SSLEngine get() {
        return engines.get();
    }

    private static Supplier<SSLEngine> checked(SslBundle bundle, boolean need) {
        if (bundle.getStores().getKeyStore() == null) {
            throw SetupException.invalid(
                    BUNDLE, "The bundle has no key store.", "Give it the port's certificate and private key.");
        }
        if (need && bundle.getStores().getTrustStore() == null) {
            throw SetupException.invalid(
                    BUNDLE,
                    "The bundle has no trust store, so any public authority's certificate would let a client in.",
                    "Give it the certificate of the authority that signs your clients' certificates.");
        }
        SSLContext context = bundle.createSslContext();
        try {
            engine(context, bundle.getOptions(), need);
        } catch (IllegalArgumentException e) {
            throw SetupException.invalid(
                    BUNDLE,
                    "The bundle's options cannot be used (" + e.getMessage() + ").",
                    "Correct its ciphers or enabled-protocols.");
        }
        return () -> engine(context, bundle.getOptions(), need);
    }

    private static SSLEngine engine(SSLContext context, SslOptions options, boolean need) {
        SSLEngine engine = context.createSSLEngine();
        engine.setUseClientMode(false);
        engine.setNeedClientAuth(need);
        Optional.ofNullable(options.getCiphers()).ifPresent(engine::setEnabledCipherSuites);
        Optional.ofNullable(options.getEnabledProtocols()).ifPresent(engine::setEnabledProtocols);
        return engine;
    }
}
