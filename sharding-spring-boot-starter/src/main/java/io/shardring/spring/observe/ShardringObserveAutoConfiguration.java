package io.shardring.spring.observe;

import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.tracing.Tracer;
import io.shardring.spring.ShardringConnectionFactory;
import java.util.stream.Stream;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/**
 * Gives every ring meters, and spans if there is a tracer. Both are attached once all beans exist, so a factory never
 * depends on a registry or a tracer, and those may depend on Redis.
 */
@AutoConfiguration
public final class ShardringObserveAutoConfiguration {

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterBinder.class)
    static class Meters {
        @Bean
        MeterBinder shardringMeterBinder(ListableBeanFactory beans) {
            return registry -> beans.getBeansOfType(ShardringConnectionFactory.class)
                    .forEach((name, factory) -> RingMeters.bind(factory, registry, Tags.of("ring", name)));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(Tracer.class)
    static class Spans {
        @Bean
        SmartInitializingSingleton shardringTracing(
                ObjectProvider<Tracer> tracers, ListableBeanFactory beans, Environment environment) {
            return () -> tracers.ifUnique(tracer -> {
                // Boot supplies the no-op tracer when the class path has no bridge.
                if (!Tracer.NOOP.equals(tracer) && areWanted(Binder.get(environment))) {
                    beans.getBeansOfType(ShardringConnectionFactory.class)
                            .values()
                            .forEach(factory -> factory.traceWith(new RedisSpans(tracer)));
                }
            });
        }

        /** The most specific switch wins. An application that had silenced Lettuce's spans gets none from the ring. */
        private static boolean areWanted(Binder binder) {
            return Stream.of("shardring", "lettuce", "all")
                    .map(name -> binder.bind("management.observations.enable." + name, Boolean.class))
                    .filter(result -> result.isBound())
                    .map(result -> result.get())
                    .findFirst()
                    .orElse(true);
        }
    }
}
