package io.shardring.spring.actuate;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.web.util.UriUtils;

/** Where the endpoint is, whatever the base path and the path mapping are. */
record EndpointPath(ObjectProvider<PathMappedEndpoints> endpoints) {

    /** What follows the endpoint's root in this path within the application: empty for the root, null for any other path. */
    @Nullable
    String below(String path) {
        String root = root();
        return root != null && (path + "/").startsWith(root + "/") ? path.substring(root.length()) : null;
    }

    /** Leads from the root to itself. Being relative, it also does so behind a proxy that changes the path's start. */
    String relative() {
        String root = String.valueOf(root());
        return UriUtils.encode(root.substring(root.lastIndexOf('/') + 1), "UTF-8");
    }

    private @Nullable String root() {
        PathMappedEndpoints mapped = endpoints.getIfAvailable();
        return mapped == null ? null : mapped.getPath(EndpointId.of(ShardringEndpoint.ID));
    }
}
