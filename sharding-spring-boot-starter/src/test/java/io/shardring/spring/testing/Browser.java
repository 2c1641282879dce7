package io.shardring.spring.testing;

import java.net.CookieManager;
import java.net.HttpCookie;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.stream.IntStream;
import org.springframework.context.ApplicationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Talks HTTP to a running application. It keeps cookies and follows no redirect. Headers are names and values in turn. */
public final class Browser {
    private static final String HTML = "text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,*/*;q=0.8";

    private final CookieManager cookies = new CookieManager();
    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .cookieHandler(cookies)
            .build();
    private final String root;
    private final String[] always;

    public Browser(ApplicationContext application) {
        this(application, "local.server.port");
    }

    public Browser(ApplicationContext application, String portProperty) {
        this("http://127.0.0.1:" + application.getEnvironment().getRequiredProperty(portProperty));
    }

    /** Every path is below this URL, and every request has these headers. */
    public Browser(String root, String... always) {
        this.root = root;
        this.always = always;
    }

    public HttpResponse<String> get(String path, String... headers) {
        return send(request(path), headers);
    }

    /** Asks for the root as the address bar does. */
    public HttpResponse<String> page() {
        return get("", "Accept", HTML);
    }

    public JsonNode json(String path) {
        return json(get(path));
    }

    public static JsonNode json(HttpResponse<String> answer) {
        return JsonMapper.shared().readTree(answer.body());
    }

    public HttpResponse<String> postForm(String path, String form) {
        return post(path, "application/x-www-form-urlencoded", form);
    }

    public HttpResponse<String> postJson(String path, String json, String... headers) {
        return post(path, "application/json", json, headers);
    }

    /** An empty content type sends no such header. */
    public HttpResponse<String> post(String path, String contentType, String body, String... headers) {
        HttpRequest.Builder request = request(path).POST(HttpRequest.BodyPublishers.ofString(body));
        return send(contentType.isEmpty() ? request : request.header("Content-Type", contentType), headers);
    }

    public String cookie(String name) {
        return cookies.getCookieStore().getCookies().stream()
                .filter(cookie -> cookie.getName().equals(name))
                .map(HttpCookie::getValue)
                .findFirst()
                .orElseThrow();
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(root + path));
    }

    private HttpResponse<String> send(HttpRequest.Builder request, String[] headers) {
        for (String[] pairs : new String[][] {always, headers}) {
            IntStream.range(0, pairs.length / 2).forEach(i -> request.setHeader(pairs[2 * i], pairs[2 * i + 1]));
        }
        return client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }
}
