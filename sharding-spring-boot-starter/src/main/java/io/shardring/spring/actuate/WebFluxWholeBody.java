package io.shardring.spring.actuate;

import java.io.ByteArrayOutputStream;
import org.springframework.core.io.buffer.DataBuffer;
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

    /** Copies each buffer as it comes. Past its limit, {@link DataBufferUtils#join} releases one of Netty's twice. */
    @Override
    public Flux<DataBuffer> getBody() {
        return super.getBody()
                .map(WebFluxWholeBody::copyAndRelease)
                .collect(ByteArrayOutputStream::new, (body, bytes) -> {
                    WholeBody.checkSize(body.size() + bytes.length);
                    body.writeBytes(bytes);
                })
                .filter(body -> body.size() > 0)
                .map(body -> WholeBody.wrap(body.toByteArray()))
                .<DataBuffer>map(DefaultDataBufferFactory.sharedInstance::wrap)
                .flux();
    }

    private static byte[] copyAndRelease(DataBuffer buffer) {
        byte[] bytes = new byte[buffer.readableByteCount()];
        DataBufferUtils.release(buffer.read(bytes));
        return bytes;
    }
}
