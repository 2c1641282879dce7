package io.shardring.spring.actuate;

import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferLimitException;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Applies {@link WholeBody} on WebFlux. The body is read only if the request gets as far as the operation. */
record WebFluxWholeBody(WholeBody wholeBody) implements WebFilter {

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        ServerHttpRequest request = exchange.getRequest();
        if (!wholeBody.appliesTo(request.getPath().pathWithinApplication().value())) {
            return chain.filter(exchange);
        }
        ServerHttpRequest wrapped = new ServerHttpRequestDecorator(request) {
            @Override
            public Flux<DataBuffer> getBody() {
                return DataBufferUtils.join(request.getBody(), WholeBody.MAX_BYTES)
                        .onErrorMap(DataBufferLimitException.class, ignored -> WholeBody.tooLarge())
                        .map(WebFluxWholeBody::wrap)
                        .flux();
            }
        };
        return chain.filter(exchange.mutate().request(wrapped).build());
    }

    private static DataBuffer wrap(DataBuffer body) {
        byte[] bytes = new byte[body.readableByteCount()];
        DataBufferUtils.release(body.read(bytes));
        return DefaultDataBufferFactory.sharedInstance.wrap(WholeBody.wrap(bytes));
    }
}
