package io.shardring.spring.actuate;

import static org.springframework.web.context.request.RequestAttributes.SCOPE_REQUEST;

import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;
import org.springframework.core.MethodParameter;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.server.ServerHttpRequest;
import org.springframework.http.server.ServerHttpResponse;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.WebRequest;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyAdvice;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

/**
 * Serves the {@link Page} and applies a {@link Visit}'s rules on Spring MVC. It is advice for Boot's own handlers, because
 * a servlet filter would not reach a separate management port.
 */
@EndpointWebExtension(endpoint = ShardringEndpoint.class)
@ControllerAdvice(basePackages = "org.springframework.boot")
@Order(Ordered.HIGHEST_PRECEDENCE)
final class MvcFront implements ResponseBodyAdvice<Object> {
    private static final String VISIT = Visit.class.getName();
    private static final String CSRF = "org.springframework.security.web.csrf.CsrfToken";

    private final EndpointPath path;
    private final Page page;

    MvcFront(ShardringEndpoint endpoint, EndpointPath path) {
        this.path = path;
        page = new Page(endpoint, path);
    }

    @ReadOperation(produces = MediaType.TEXT_HTML_VALUE)
    WebEndpointResponse<Object> page() {
        return page.answer(Objects.requireNonNull(visit()).headers(), attribute(CSRF));
    }

    /** Runs before each of Actuator's operations. */
    @ModelAttribute
    void admit(WebRequest request, HttpMethod method, @RequestHeader HttpHeaders headers) {
        if (!(attribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE) instanceof String pattern)) {
            return;
        }
        String below = path.below(pattern);
        if (below == null) {
            return;
        }
        if (attribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE) instanceof Map<?, ?> segments) {
            for (Map.Entry<?, ?> segment : segments.entrySet()) {
                below = below.replace("{" + segment.getKey() + "}", String.valueOf(segment.getValue()));
            }
        }
        Visit visit = new Visit(
                method,
                below,
                ServletUriComponentsBuilder.fromCurrentContextPath().build(),
                request.getParameterMap().keySet(),
                headers);
        request.setAttribute(VISIT, visit, SCOPE_REQUEST);
        String refusal = visit.refusal();
        if (refusal != null) {
            throw new Refused(403, refusal);
        }
    }

    @ExceptionHandler
    ResponseEntity<Answers.Refusal> refuse(Refused refused) {
        return ResponseEntity.status(refused.status())
                .contentType(MediaType.APPLICATION_JSON)
                .body(new Answers.Refusal(String.valueOf(refused.getMessage())));
    }

    @Override
    public boolean supports(MethodParameter returnType, Class<? extends HttpMessageConverter<?>> converter) {
        return visit() != null;
    }

    @Override
    public @Nullable Object beforeBodyWrite(
            @Nullable Object body,
            MethodParameter returnType,
            MediaType type,
            Class<? extends HttpMessageConverter<?>> converter,
            ServerHttpRequest request,
            ServerHttpResponse response) {
        Visit visit = visit();
        if (visit != null && visit.prepare(response.getHeaders())) {
            response.setStatusCode(HttpStatus.NOT_MODIFIED);
            return null;
        }
        return body;
    }

    /** This thread's request, if it is one to the endpoint. */
    static @Nullable Visit visit() {
        return (Visit) attribute(VISIT);
    }

    private static @Nullable Object attribute(String name) {
        RequestAttributes request = RequestContextHolder.getRequestAttributes();
        return request == null ? null : request.getAttribute(name, SCOPE_REQUEST);
    }
}
