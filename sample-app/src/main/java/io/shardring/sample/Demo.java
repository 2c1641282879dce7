package io.shardring.sample;

import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Profile;

/** The user-profile service. A stand-alone proxy has none of it, because it would write to the user's nodes. */
@Configuration(proxyBeanMethods = false)
@Profile("!" + ProxyProfile.NAME)
@ComponentScan("io.shardring.sample.profiles")
@Import(Welcome.class)
class Demo {}
