package io.shardring.spring.actuate;

import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferLimitException;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import reactor.core.publisher.Flux;

/** Applies {@link WholeBody} on WebFlux. The body is read only if the request gets as far as the operation. */
final class WebFluxWholeBody extends ServerHttpRequestDecorator {

    WebFluxWholeBody(ServerHttpRequest request) {
        super(request);
    }

    @Override
    public Flux<DataBuffer> getBody() {
        return DataBufferUtils.join(super.getBody(), WholeBody.MAX_BYTES)
                .onErrorMap(DataBufferLimitException.class, ignored -> WholeBody.tooLarge())
                .map(WebFluxWholeBody::wrap)
                .flux();
    }

    private static DataBuffer wrap(DataBuffer body) {
        byte[] bytes = new byte[body.readableByteCount()];
        DataBufferUtils.release(body.read(bytes));
        return DefaultDataBufferFactory.sharedInstance.wrap(WholeBody.wrap(bytes));
    }
}
