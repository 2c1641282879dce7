package io.shardring.sample;

import io.shardring.spring.importer.BadInputException;
import io.shardring.spring.importer.Input;
import io.shardring.spring.importer.TwemproxyImporter;
import io.shardring.spring.importer.TwemproxyImporter.Pool;
import io.shardring.spring.importer.TwemproxyImporter.Use;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.core.env.Environment;

/** The settings with which the stand-alone proxy takes the place of one twemproxy pool. */
final class NutcrackerFile {
    static final String PREFIX = "nutcracker";

    private static final Log LOG = LogFactory.getLog(NutcrackerFile.class);
    private static final String FILE = PREFIX + ".file";
    private static final String POOL = PREFIX + ".pool";
    private static final String NODES = "sharding.redis.nodes";
    private static final String PLACEMENT = "sharding.redis.placement";
    private static final String PASSWORD = "sharding.redis.password";
    private static final Pattern LISTEN = Pattern.compile("(?<host>[^/\\s]+):(?<port>\\d{1,5})");

    private NutcrackerFile() {}

    /** Reads the file that the environment names, and logs what does not carry over. */
    static Map<String, Object> settings(Environment environment) {
        String file = environment.getProperty(FILE, "").strip();
        if (file.isEmpty()) {
            throw new BadInputException("Name the nutcracker.yml with --" + FILE + "=PATH.");
        }
        Input input = Input.of(Path.of(file));
        Pool pool = read(input, environment.getProperty(POOL, ""));
        Map<String, Object> settings = new HashMap<>(pool.settings().properties());
        LOG.info("The proxy takes over the pool " + pool.name() + " of " + file + ".");
        pool.settings().notes().forEach(LOG::warn);
        leaveOutReplacedLayout(settings, environment);
        if (settings.get(PASSWORD) instanceof String password) {
            // Escapes ${...}, which twemproxy reads as plain text and Spring would resolve.
            String literal = password.replaceAll("\\$\\{(?=.*})", "\\\\$0");
            settings.put(PASSWORD, literal);
            // twemproxy asks its clients for the password that it gives its servers.
            settings.put("sharding.redis.proxy.password", literal);
        }
        Matcher listen = LISTEN.matcher(pool.listen());
        if (listen.matches()) {
            settings.put(ProxyProfile.ADDRESS, listen.group("host"));
            settings.put(ProxyProfile.PORT, listen.group("port"));
        } else if (!GivenSettings.has(environment, ProxyProfile.PORT)) {
            throw input.refusal("Pool " + pool.name() + ": Its listen is not host:port, and the proxy needs a TCP port."
                    + " Give one with --" + ProxyProfile.PORT + "=PORT.");
        }
        return settings;
    }

    private static Pool read(Input input, String pool) {
        try {
            return TwemproxyImporter.read(input, pool.isBlank() ? null : pool, Use.PROXY);
        } catch (BadInputException e) {
            throw new BadInputException(String.valueOf(e.getMessage()).replace("--pool", "--" + POOL + "=NAME"));
        }
    }

    /** A reshard's YAML leaves out the default placement, so twemproxy's must not fill that gap. */
    private static void leaveOutReplacedLayout(Map<String, Object> settings, Environment environment) {
        if (GivenSettings.has(environment, NODES)) {
            settings.keySet().removeIf(name -> name.startsWith(NODES) || name.startsWith(PLACEMENT));
            LOG.info(NODES + " is set, so the file's servers, hash, hash_tag and distribution are not used.");
        } else if (GivenSettings.has(environment, PLACEMENT + ".type")) {
            settings.keySet().removeIf(name -> name.startsWith(PLACEMENT));
            LOG.info(PLACEMENT + ".type is set, so the file's hash, hash_tag and distribution are not used.");
        }
    }
}
