package io.shardring.spring.actuate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.web.util.HtmlUtils;

/** The dashboard's page, for a request to the endpoint's root that prefers HTML. */
final class Page {
    private static final Pattern BLANK = Pattern.compile("\\{\\{(root|csrfHeader|csrfToken)}}");

    /** What {@code HttpURLConnection} sends in Java 17, if it is told nothing else. */
    private static final String JAVA_ACCEPT = "text/html, image/gif, image/jpeg,";

    private final String template = new String(Assets.read("index.html").orElseThrow(), UTF_8);
    private final ShardringEndpoint endpoint;
    private final EndpointPath path;

    Page(ShardringEndpoint endpoint, EndpointPath path) {
        this.endpoint = endpoint;
        this.path = path;
    }

    /**
     * It may block.
     *
     * @param csrf Spring Security's token, of either stack; it is read as a template would, so that Security stays optional
     */
    WebEndpointResponse<Object> answer(HttpHeaders request, @Nullable Object csrf) {
        if (String.valueOf(request.getFirst(HttpHeaders.ACCEPT)).startsWith(JAVA_ACCEPT)) {
            return new WebEndpointResponse<>(endpoint.state(), MediaType.APPLICATION_JSON);
        }
        Map<String, String> values = Map.of(
                "root",
                path.relative(),
                "csrfHeader",
                property(csrf, "headerName"),
                "csrfToken",
                property(csrf, "token"));
        String html = BLANK.matcher(template)
                .replaceAll(blank ->
                        Matcher.quoteReplacement(HtmlUtils.htmlEscape(values.getOrDefault(blank.group(1), ""))));
        return new WebEndpointResponse<>(html.getBytes(UTF_8), new MediaType(MediaType.TEXT_HTML, UTF_8));
    }

    private static String property(@Nullable Object bean, String name) {
        return bean == null
                ? ""
                : String.valueOf(
                        PropertyAccessorFactory.forBeanPropertyAccess(bean).getPropertyValue(name));
    }
}
