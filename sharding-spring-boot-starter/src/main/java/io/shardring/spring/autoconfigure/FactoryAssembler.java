package io.shardring.spring.autoconfigure;

import io.shardring.placement.CustomPlacement;
import io.shardring.settings.InvalidSettingsException;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.PlacementSettings;
import io.shardring.settings.ReshardOverrides;
import io.shardring.settings.ReshardSettings;
import io.shardring.settings.ShardringSettings;
import io.shardring.spring.ShardringConnectionFactory;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.util.StringUtils;

/**
 * Builds the factory from the first source that has each setting: a service connection, {@code sharding.redis.*},
 * {@code spring.data.redis.*}, the core's default. For one start, on one thread.
 */
final class FactoryAssembler {
    private final ShardringProperties own;
    private final BootRedisSettings boot;
    private final ObjectProvider<SslBundles> sslBundles;
    private final LettuceBeans lettuce;
    private final ObjectProvider<CustomPlacement> customPlacements;
    private final ShardringSettings.Builder settings = ShardringSettings.builder();

    FactoryAssembler(
            ShardringProperties own,
            BootRedisSettings boot,
            ObjectProvider<SslBundles> sslBundles,
            LettuceBeans lettuce,
            ObjectProvider<CustomPlacement> customPlacements) {
        this.own = own;
        this.boot = boot;
        this.sslBundles = sslBundles;
        this.lettuce = lettuce;
        this.customPlacements = customPlacements;
    }

    ShardringConnectionFactory assemble(@Nullable ServiceConnection service) {
        return assemble(service, ShardringConnectionFactory::new);
    }

    /** Gives the collected settings to {@code lastStep}, which builds them and so checks them. */
    <T> T assemble(@Nullable ServiceConnection service, Function<ShardringSettings.Builder, T> lastStep) {
        first(own.timeout(), boot::timeout).ifPresent(settings::timeout);
        first(own.connectTimeout(), boot::connectTimeout).ifPresent(settings::connectTimeout);
        first(own.clientName(), boot::clientName).ifPresent(settings::clientName);
        settings.crossTag(own.crossTag())
                .showKeys(own.admin().showKeys())
                .stagingLimit(own.stagingLimit().toBytes());
        try {
            if (service != null) {
                service.applyTo(settings.lettuce(lettuce.customized()));
            } else {
                applyNodes();
                applyLogins();
                applyTls();
                applyLayout();
            }
            return lastStep.apply(settings);
        } catch (InvalidSettingsException e) {
            throw SetupException.invalid(boot.sourceOf(e.property()), e.problem(), e.cure());
        }
    }

    /** Not for a service connection: these describe the listed nodes, and a container can outlive a change of them. */
    private void applyLayout() {
        ShardringProperties.Reshard reshard = own.reshard();
        ShardringProperties.Placement placement = own.placement();
        customPlacements.orderedStream().forEach(settings::customPlacement);
        settings.placement(new PlacementSettings(
                        placement.type(),
                        placement.hash(),
                        placement.virtualNodes(),
                        placement.distribution(),
                        placement.labels(),
                        placement.hashTag(),
                        placement.name()))
                .revision(own.revision())
                .existingKeys(own.existingKeys())
                .reshard(new ReshardSettings(
                        reshard.keysPerSecond(),
                        reshard.keySizeLimit().toBytes(),
                        reshard.settleTags(),
                        new ReshardOverrides(reshard.force(), reshard.offline(), Set.copyOf(reshard.lost()))));
    }

    private void applyNodes() {
        for (int i = 0; i < own.nodes().size(); i++) {
            settings.node(node("nodes[" + i + "].", own.nodes().get(i)));
        }
        first(own.database(), boot::database).ifPresent(settings::database);
        settings.readFrom(own.readFrom()).ejectAfter(own.ejectAfter());
    }

    private NodeSettings node(String prefix, ShardringProperties.Node node) {
        return new NodeSettings(
                        node.url(),
                        node.name(),
                        node.weight(),
                        resolved(prefix + "username", node.username()),
                        resolved(prefix + "password", node.password()))
                .withRange(String.join(",", node.range()))
                .withSlots(String.join(",", node.slots()))
                .withLabel(node.label())
                .withSentinelCredentials(
                        resolved(prefix + "sentinel.username", node.sentinel().username()),
                        resolved(prefix + "sentinel.password", node.sentinel().password()));
    }

    private void applyLogins() {
        settings.username(login("username", own.username(), boot::username))
                .password(login("password", own.password(), boot::password))
                .sentinelCredentials(
                        login("sentinel.username", own.sentinel().username(), boot::sentinelUsername),
                        login("sentinel.password", own.sentinel().password(), boot::sentinelPassword))
                .lettuce(lettuce.customizedWithCredentials());
    }

    private @Nullable String login(String setting, @Nullable String value, Supplier<@Nullable String> fallback) {
        return resolved(setting, first(value, fallback).orElse(null));
    }

    private @Nullable String resolved(String setting, @Nullable String value) {
        return References.resolved(boot.sourceOf(setting), value);
    }

    private void applyTls() {
        Boolean enabled = own.ssl().enabled();
        settings.ssl(enabled != null ? enabled : StringUtils.hasText(own.ssl().bundle()) || boot.sslEnabled());
        // Even with TLS off for the ring, a node with a rediss:// address needs the bundle.
        first(own.ssl().bundle(), boot::sslBundle)
                .filter(StringUtils::hasText)
                .map(name -> References.bundle(boot.sourceOf("ssl.bundle"), name.strip(), sslBundles))
                .ifPresent(bundle -> settings.sslOptions(BundleSslOptions.of(bundle)));
    }

    private static <T> Optional<T> first(@Nullable T value, Supplier<@Nullable T> fallback) {
        return Optional.ofNullable(value != null ? value : fallback.get());
    }
}
