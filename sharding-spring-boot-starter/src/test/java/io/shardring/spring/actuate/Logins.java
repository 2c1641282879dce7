package io.shardring.spring.actuate;

import static org.springframework.security.config.Customizer.withDefaults;
import static org.springframework.security.web.server.util.matcher.ServerWebExchangeMatcher.MatchResult.match;
import static org.springframework.security.web.server.util.matcher.ServerWebExchangeMatcher.MatchResult.notMatch;

import org.springframework.boot.security.autoconfigure.actuate.web.servlet.EndpointRequest;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.CsrfConfigurer;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.core.userdetails.MapReactiveUserDetailsService;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.csrf.CookieCsrfTokenRepository;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.security.web.server.csrf.CookieServerCsrfTokenRepository;
import org.springframework.security.web.server.csrf.ServerCsrfTokenRequestAttributeHandler;

/**
 * Spring Security in front of the endpoint alone, with a chain for each kind of CSRF protection. A request's header picks
 * one, so that a single application serves for all. Security's own headers are off, so that the endpoint's are seen.
 */
final class Logins {
    static final String KIND = "Csrf-Kind";
    static final String OPERATOR = "Basic b3A6c2VjcmV0";

    private static final UserDetails USER =
            User.withUsername("op").password("secret").roles("OPERATOR").build();

    private Logins() {}

    /** The default would hash the password at each request, slowly. */
    static class PlainPasswords implements PasswordEncoder {
        @Override
        public String encode(CharSequence raw) {
            return raw.toString();
        }

        @Override
        public boolean matches(CharSequence raw, String encoded) {
            return encoded.contentEquals(raw);
        }
    }

    static class Mvc {
        @Bean
        InMemoryUserDetailsManager users() {
            return new InMemoryUserDetailsManager(USER);
        }

        @Bean
        SecurityFilterChain sessionChain(HttpSecurity http) {
            return chain(http, "session", withDefaults());
        }

        @Bean
        SecurityFilterChain cookieChain(HttpSecurity http) {
            return chain(http, "cookie", csrf -> csrf.csrfTokenRepository(new CookieCsrfTokenRepository()));
        }

        @Bean
        SecurityFilterChain spaChain(HttpSecurity http) {
            return chain(http, "spa", CsrfConfigurer::spa);
        }

        @Bean
        SecurityFilterChain offChain(HttpSecurity http) {
            return chain(http, "off", CsrfConfigurer::disable);
        }

        private static SecurityFilterChain chain(
                HttpSecurity http, String kind, Customizer<CsrfConfigurer<HttpSecurity>> csrf) {
            return http.securityMatcher(request -> kind.equals(request.getHeader(KIND)))
                    .authorizeHttpRequests(rules -> rules.requestMatchers(EndpointRequest.to("shardring"))
                            .hasRole("OPERATOR")
                            .anyRequest()
                            .permitAll())
                    .httpBasic(withDefaults())
                    .headers(headers -> headers.disable())
                    .csrf(csrf)
                    .build();
        }
    }

    static class WebFlux {
        @Bean
        MapReactiveUserDetailsService users() {
            return new MapReactiveUserDetailsService(USER);
        }

        @Bean
        SecurityWebFilterChain sessionChain(ServerHttpSecurity http) {
            return chain(http, "session", withDefaults());
        }

        @Bean
        SecurityWebFilterChain cookieChain(ServerHttpSecurity http) {
            return chain(http, "cookie", csrf -> csrf.csrfTokenRepository(new CookieServerCsrfTokenRepository()));
        }

        /** WebFlux has no {@code spa()}, and this is what stands for it. */
        @Bean
        SecurityWebFilterChain spaChain(ServerHttpSecurity http) {
            return chain(
                    http,
                    "spa",
                    csrf -> csrf.csrfTokenRepository(CookieServerCsrfTokenRepository.withHttpOnlyFalse())
                            .csrfTokenRequestHandler(new ServerCsrfTokenRequestAttributeHandler()));
        }

        @Bean
        SecurityWebFilterChain offChain(ServerHttpSecurity http) {
            return chain(http, "off", ServerHttpSecurity.CsrfSpec::disable);
        }

        private static SecurityWebFilterChain chain(
                ServerHttpSecurity http, String kind, Customizer<ServerHttpSecurity.CsrfSpec> csrf) {
            return http.securityMatcher(exchange ->
                            kind.equals(exchange.getRequest().getHeaders().getFirst(KIND)) ? match() : notMatch())
                    .authorizeExchange(
                            rules -> rules.matchers(org.springframework.boot.security.autoconfigure.actuate.web.reactive
                                            .EndpointRequest.to("shardring"))
                                    .hasRole("OPERATOR")
                                    .anyExchange()
                                    .permitAll())
                    .httpBasic(withDefaults())
                    .headers(headers -> headers.disable())
                    .csrf(csrf)
                    .build();
        }
    }
}
