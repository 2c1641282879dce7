package io.shardring.spring.autoconfigure;

import static io.shardring.spring.autoconfigure.ShardringProperties.PREFIX;

import java.util.List;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/**
 * Matches when nodes are listed and sharding is not switched off. A value that cannot be read also matches, so that
 * binding reports it and the application does not quietly run without the ring.
 */
final class OnRingCondition extends SpringBootCondition {

    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        if (isSwitchedOff(context.getEnvironment())) {
            return ConditionOutcome.noMatch(PREFIX + ".enabled is false");
        }
        return listsNodes(context.getEnvironment())
                ? ConditionOutcome.match(PREFIX + ".nodes is set")
                : ConditionOutcome.noMatch(PREFIX + ".nodes is empty");
    }

    static boolean isSwitchedOff(Environment environment) {
        try {
            return !Binder.get(environment)
                    .bind(PREFIX + ".enabled", Boolean.class)
                    .orElse(true);
        } catch (BindException e) {
            return false;
        }
    }

    private static boolean listsNodes(Environment environment) {
        try {
            return !Binder.get(environment)
                    .bind(PREFIX + ".nodes", Bindable.listOf(ShardringProperties.Node.class))
                    .orElseGet(List::of)
                    .isEmpty();
        } catch (BindException e) {
            return true;
        }
    }
}
