package io.shardring.spring.autoconfigure;

import io.lettuce.core.SslOptions;
import java.util.Optional;
import org.springframework.boot.ssl.SslBundle;

/** Gives Lettuce the material of an SSL bundle as it is now. A later reload of the bundle is not followed. */
final class BundleSslOptions {
    private BundleSslOptions() {}

    static SslOptions of(SslBundle bundle) {
        SslOptions.Builder options = SslOptions.builder()
                .keyManager(bundle.getManagers().getKeyManagerFactory())
                .trustManager(bundle.getManagers().getTrustManagerFactory());
        Optional.ofNullable(bundle.getOptions().getCiphers()).ifPresent(options::cipherSuites);
        Optional.ofNullable(bundle.getOptions().getEnabledProtocols()).ifPresent(options::protocols);
        return options.build();
    }
}
