package io.shardring.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardring.spring.testing.Apps;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.actuate.context.properties.ConfigurationPropertiesReportEndpoint;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.boot.actuate.endpoint.Show;
import org.springframework.boot.actuate.env.EnvironmentEndpoint;
import tools.jackson.databind.json.JsonMapper;

class ProxyPasswordTest {
    @Test
    void envAndConfigpropsMaskItEvenWhenToldToShowValues() {
        List<SanitizingFunction> masks = List.of(new PasswordSanitizer());
        Apps.runner(
                        "sharding.redis.nodes=" + Apps.deadAddress(),
                        "sharding.redis.proxy.port=0",
                        "sharding.redis.proxy.password=hunter2",
                        "sharding.redis.proxy.max-connections=4321")
                .run(app -> {
                    var configprops = new ConfigurationPropertiesReportEndpoint(masks, Show.ALWAYS);
                    configprops.setApplicationContext(app.getSourceApplicationContext());
                    var env = new EnvironmentEndpoint(app.getEnvironment(), masks, Show.ALWAYS);

                    assertThat(List.of(configprops.configurationProperties(), env.environment("sharding.*")))
                            .map(JsonMapper.shared()::writeValueAsString)
                            .allSatisfy(json ->
                                    assertThat(json).contains("4321", "******").doesNotContain("hunter2"));
                });
    }
}
