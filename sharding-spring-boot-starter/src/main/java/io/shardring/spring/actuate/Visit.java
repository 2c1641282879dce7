package io.shardring.spring.actuate;

import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ETag;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.web.util.UriComponents;

/**
 * A request to the endpoint, and the rules for it that keep a visitor's browser safe.
 *
 * @param path below the endpoint's root, decoded
 * @param url as the server sees it
 * @param parameters the names in the query
 */
record Visit(HttpMethod method, String path, UriComponents url, Set<String> parameters, HttpHeaders headers) {
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'";

    /** The reads that neither dial nor scan. */
    private static final Pattern HARMLESS = Pattern.compile("|/locate|/map|/big-keys|/assets/.*");

    /** Why it must not be carried out, whatever CORS allows; or null. */
    @Nullable
    String refusal() {
        // Actuator lets a parameter take the place of the path's segment of that name.
        boolean harmless =
                !method.equals(HttpMethod.POST) && HARMLESS.matcher(path).matches() && !parameters.contains("question");
        if (harmless || method.equals(HttpMethod.OPTIONS)) {
            return null;
        }
        String site = headers.getFirst("Sec-Fetch-Site");
        if (site != null) {
            return site.equals("same-origin") || site.equals("none")
                    ? null
                    : "A page on another site may not send this request. Use the dashboard, or a client such as curl.";
        }
        // Browsers send that header only over HTTPS and to localhost.
        String origin = headers.getOrigin();
        if (origin != null) {
            return isOwn(origin)
                    ? null
                    : "A page on another site may not send this request, and its Origin is not this server. Behind a proxy,"
                            + " use HTTPS, pass the Host header on, or set server.forward-headers-strategy.";
        }
        return isFromBrowser() && !"XMLHttpRequest".equals(headers.getFirst("X-Requested-With"))
                ? "Over plain HTTP, a browser does not say whether another site made it send this request. Use the"
                        + " dashboard, or a client such as curl."
                : null;
    }

    private boolean isOwn(String origin) {
        String host = url.getScheme() + "://" + url.getHost();
        int usualPort = "https".equals(url.getScheme()) ? 443 : 80;
        return origin.equalsIgnoreCase(
                url.getPort() == -1 || url.getPort() == usualPort ? host : host + ":" + url.getPort());
    }

    /** Some tools have one of these two marks. A page cannot take either from a request without its Origin being sent. */
    private boolean isFromBrowser() {
        return String.valueOf(headers.getFirst(HttpHeaders.USER_AGENT)).startsWith("Mozilla/")
                && headers.containsHeader(HttpHeaders.ACCEPT_LANGUAGE);
    }

    /** Sets the answer's headers. Returns whether the browser has the answer already. */
    boolean prepare(HttpHeaders answer) {
        answer.set("Content-Security-Policy", POLICY);
        answer.set("X-Content-Type-Options", "nosniff");
        answer.set("X-Frame-Options", "DENY");
        Optional<ETag> tag = Assets.at(path).map(Assets.Asset::tag);
        // A file keeps its address from release to release, so the browser must ask whether its copy still holds.
        answer.setCacheControl(tag.isPresent() ? "private, no-cache" : "no-store");
        tag.ifPresent(own -> answer.setETag(own.formattedTag()));
        return tag.filter(own -> headers.getOrEmpty(HttpHeaders.IF_NONE_MATCH).stream()
                        .flatMap(list -> ETag.parse(list).stream())
                        .anyMatch(held -> held.compare(own, false)))
                .isPresent();
    }
}
