package io.shardring.spring.actuate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.boot.actuate.autoconfigure.web.server.ManagementPortType;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;
import org.springframework.boot.json.JsonWriter;
import org.springframework.context.ApplicationContext;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.server.PathContainer;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import org.springframework.web.util.UriComponentsBuilder;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Serves the {@link Page} and applies a {@link Visit}'s rules on WebFlux. Having no order, it runs after Spring Security. */
@EndpointWebExtension(endpoint = ShardringEndpoint.class)
final class WebFluxFront implements WebFilter {
    private static final String CSRF = "org.springframework.security.web.server.csrf.CsrfToken";
    private static final String EXCHANGE = WebFluxFront.class.getName();

    private final EndpointPath path;
    private final Page page;
    private final ApplicationContext application;
    private final boolean separatePort;

    WebFluxFront(ShardringEndpoint endpoint, EndpointPath path, ApplicationContext application) {
        this.path = path;
        this.application = application;
        page = new Page(endpoint, path);
        separatePort = ManagementPortType.get(application.getEnvironment()) != ManagementPortType.SAME;
    }

    @ReadOperation(produces = MediaType.TEXT_HTML_VALUE)
    Mono<WebEndpointResponse<Object>> page() {
        return Mono.deferContextual(context -> {
            ServerWebExchange exchange = context.get(EXCHANGE);
            Mono<?> csrf = exchange.getAttribute(CSRF) instanceof Mono<?> token ? token : Mono.empty();
            return csrf.singleOptional()
                    .publishOn(Schedulers.boundedElastic())
                    .map(token -> page.answer(exchange.getRequest().getHeaders(), token.orElse(null)));
        });
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        ServerHttpRequest request = exchange.getRequest();
        // On the application's own port, the same path may then be one of its routes.
        String below = separatePort && application.equals(exchange.getApplicationContext())
                ? null
                : path.below(routed(request));
        if (below == null) {
            return chain.filter(exchange);
        }
        Visit visit = new Visit(
                request.getMethod(),
                below,
                UriComponentsBuilder.fromUri(request.getURI()).build(),
                request.getQueryParams().keySet(),
                request.getHeaders());
        ServerHttpResponse response = exchange.getResponse();
        boolean unchanged = visit.prepare(response.getHeaders());
        String refusal = visit.refusal();
        if (refusal != null) {
            response.setStatusCode(HttpStatus.FORBIDDEN);
            response.getHeaders().setContentType(MediaType.APPLICATION_JSON);
            String json = JsonWriter.standard().writeToString(Map.of("message", refusal));
            return response.writeWith(Mono.just(response.bufferFactory().wrap(json.getBytes(UTF_8))));
        }
        if (unchanged) {
            response.setStatusCode(HttpStatus.NOT_MODIFIED);
            return response.setComplete();
        }
        return chain.filter(
                        exchange.mutate().request(new WebFluxWholeBody(request)).build())
                .contextWrite(context -> context.put(EXCHANGE, exchange));
    }

    /** The path as handlers are matched with it: decoded, and without matrix variables. */
    private static String routed(ServerHttpRequest request) {
        return request.getPath().pathWithinApplication().elements().stream()
                .map(element ->
                        element instanceof PathContainer.PathSegment segment ? segment.valueToMatch() : element.value())
                .collect(Collectors.joining());
    }
}
