package io.shardring.command;

import static io.shardring.command.KeyFinder.NONE;
import static io.shardring.command.KeyFinder.at;
import static io.shardring.command.KeyFinder.counted;
import static io.shardring.command.KeyFinder.range;

import io.shardring.resp.Request;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Every command of Redis 6.2 to 8 and Valkey. It drives routing, the tests and the manual's command page. */
public final class CommandTable {
    private static final Map<String, CommandSpec> ROWS = new HashMap<>();
    private static final Set<String> WITH_SUBCOMMANDS = new HashSet<>();
    private static final KeyFinder ALL = range(1, -1, 1);

    /** The rows that a command's name alone selects. */
    private static final NameIndex PLAIN;

    private CommandTable() {}

    static {
        singleKeys();
        severalKeys();
        noKeys();
        refusals();
        PLAIN = new NameIndex(ROWS.values().stream()
                .filter(row -> !row.name().contains(" ")
                        && !row.name().startsWith("XREAD")
                        && !WITH_SUBCOMMANDS.contains(row.name()))
                .toList());
    }

    private static void singleKeys() {
        reads(Kind.FORWARD, at(1), """
                ARCOUNT ARGET ARGETRANGE ARGREP ARINFO ARLASTITEMS ARLEN ARMGET ARNEXT AROP ARSCAN BITCOUNT BITFIELD_RO
                BITPOS DIGEST DUMP EXPIRETIME GEODIST GEOHASH GEOPOS GEORADIUSBYMEMBER_RO GEORADIUS_RO GEOSEARCH GET
                GETBIT GETRANGE HEXISTS HEXPIRETIME HGET HGETALL HKEYS HLEN HMGET HPEXPIRETIME HPTTL HRANDFIELD HSCAN
                HSTRLEN HTTL HVALS LINDEX LLEN LPOS LRANGE PEXPIRETIME PTTL SCARD SISMEMBER SMEMBERS SMISMEMBER SORT_RO
                SRANDMEMBER SSCAN STRLEN SUBSTR TTL TYPE VCARD VDIM VEMB VGETATTR VINFO VISMEMBER VLINKS VRANDMEMBER
                VRANGE VSIM XLEN XPENDING XRANGE XREVRANGE ZCARD ZCOUNT ZLEXCOUNT ZMSCORE ZRANDMEMBER ZRANGE
                ZRANGEBYLEX ZRANGEBYSCORE ZRANK ZREVRANGE ZREVRANGEBYLEX ZREVRANGEBYSCORE ZREVRANK ZSCAN ZSCORE""");
        writes(Kind.FORWARD, at(1), """
                APPEND ARDEL ARDELRANGE ARINSERT ARMSET ARRING ARSEEK ARSET BITFIELD DECR DECRBY DELEX DELIFEQ EXPIRE
                EXPIREAT GEOADD GETDEL GETEX GETSET HDEL HEXPIRE HEXPIREAT HGETDEL HGETEX HINCRBY HINCRBYFLOAT HMSET
                HPERSIST HPEXPIRE HPEXPIREAT HSET HSETEX HSETNX INCR INCRBY INCRBYFLOAT INCREX LINSERT LPOP LPUSH LPUSHX
                LREM LSET LTRIM PERSIST PEXPIRE PEXPIREAT PFADD PSETEX RESTORE RPOP RPUSH RPUSHX SADD SET SETBIT SETEX
                SETNX SETRANGE SPOP SREM VADD VREM VSETATTR XACK XACKDEL XADD XAUTOCLAIM XCFGSET XCLAIM XDEL XDELEX
                XIDMPRECORD XNACK XSETID XTRIM ZADD ZINCRBY ZPOPMAX ZPOPMIN ZREM ZREMRANGEBYLEX ZREMRANGEBYRANK
                ZREMRANGEBYSCORE""");
        reads(Kind.FORWARD, at(2), "MEMORY|USAGE OBJECT XINFO");
        writes(Kind.FORWARD, at(2), "PFDEBUG XGROUP");
    }

    private static void severalKeys() {
        reads(Kind.SPLIT, ALL, "EXISTS MGET TOUCH");
        writes(Kind.SPLIT, ALL, "DEL UNLINK");
        writes(Kind.SPLIT, range(1, -1, 2), "MSET");
        reads(Kind.SPLIT, Options::streamKeys, "XREAD");

        reads(Kind.STAGE, ALL, "PFCOUNT SDIFF SINTER SUNION");
        reads(Kind.STAGE, counted(1, 1), "SINTERCARD ZDIFF ZINTER ZINTERCARD ZUNION");
        reads(Kind.STAGE, at(1, 2), "LCS");
        reads(Kind.STAGE, Options::stralgoKeys, "STRALGO");
        writes(Kind.STAGE, ALL, "PFMERGE SDIFFSTORE SINTERSTORE SUNIONSTORE");
        writes(Kind.STAGE, counted(2, 1).afterDestination(), "ZDIFFSTORE ZINTERSTORE ZUNIONSTORE");
        writes(Kind.STAGE, range(2, -1, 1), "BITOP");
        writes(Kind.STAGE, at(2, 1), "COPY");
        writes(Kind.STAGE, at(1, 2).atLeast(5), "ZRANGESTORE");
        writes(Kind.STAGE, at(1, 2).atLeast(8), "GEOSEARCHSTORE");
        writes(Kind.STAGE, Options.geoKeys(6), "GEORADIUS");
        writes(Kind.STAGE, Options.geoKeys(5), "GEORADIUSBYMEMBER");
        writes(Kind.STAGE, Options::sortKeys, "SORT");

        writes(Kind.RENAME, at(1, 2).sized(3, 3), "RENAME RENAMENX");

        writes(Kind.ATOMIC, at(1, 2), "LMOVE RPOPLPUSH SMOVE");
        writes(Kind.ATOMIC, counted(1, 1), "LMPOP ZMPOP");
        writes(Kind.ATOMIC, range(1, -1, 2), "MSETNX");
        writes(Kind.ATOMIC, counted(1, 2), "MSETEX");
        writes(Kind.ATOMIC, Options::streamKeys, "XREADGROUP");
        reads(Kind.SCRIPT, counted(2, 1), "EVAL_RO EVALSHA_RO FCALL_RO");
        writes(Kind.SCRIPT, counted(2, 1), "EVAL EVALSHA FCALL");
        reads(Kind.TRANSACTION, ALL, "WATCH");
        writes(Kind.TRANSACTION, NONE, "DISCARD EXEC MULTI UNWATCH");

        writes(Kind.BLOCKING, range(1, -2, 1), "BLPOP BRPOP BZPOPMAX BZPOPMIN");
        writes(Kind.BLOCKING, at(1, 2), "BLMOVE BRPOPLPUSH");
        writes(Kind.BLOCKING, counted(2, 1), "BLMPOP BZMPOP");
    }

    private static void noKeys() {
        reads(Kind.BROADCAST, NONE, """
                CLIENT|LIST CONFIG|GET DBSIZE FUNCTION|DUMP FUNCTION|LIST INFO KEYS LASTSAVE PING RANDOMKEY SCAN
                SCRIPT|EXISTS SLOWLOG|GET SLOWLOG|LEN WAIT WAITAOF""");
        writes(Kind.BROADCAST, NONE, """
                BGREWRITEAOF BGSAVE CONFIG|RESETSTAT CONFIG|REWRITE CONFIG|SET FLUSHALL FLUSHDB FUNCTION|DELETE
                FUNCTION|FLUSH FUNCTION|KILL FUNCTION|LOAD FUNCTION|RESTORE MEMORY|PURGE SAVE SCRIPT|FLUSH SCRIPT|KILL
                SCRIPT|LOAD SLOWLOG|RESET""");
        reads(Kind.ANY_NODE, NONE, """
                ACL|CAT ACL|GENPASS ACL|WHOAMI COMMAND CONFIG|HELP ECHO FUNCTION|HELP LOLWUT MEMORY|HELP MODULE|LIST
                PFSELFTEST PUBSUB SCRIPT|HELP SLOWLOG|HELP TIME""");
        writes(Kind.PUBLISH, NONE, "PUBLISH SPUBLISH");
        reads(Kind.SUBSCRIBE, NONE, "PSUBSCRIBE PUNSUBSCRIBE SSUBSCRIBE SUBSCRIBE SUNSUBSCRIBE UNSUBSCRIBE");
        reads(Kind.CONNECTION, NONE, "CLIENT|GETNAME CLIENT|SETINFO CLIENT|SETNAME QUIT SELECT");
    }

    private static void refusals() {
        refused("it is about one server, and a ring has many. Connect to that node directly.", """
                ACL COMMANDLOG DEBUG FAILOVER FUNCTION|STATS HOTKEYS LATENCY MEMORY|DOCTOR MEMORY|MALLOC-STATS
                MEMORY|STATS MODULE MONITOR PSYNC REPLCONF REPLICAOF ROLE SCRIPT|SHOW SHUTDOWN SLAVEOF SYNC""");
        refused(
                "it is about a connection to one server, and the ring's connections are shared. Give credentials in"
                        + " the settings, and use a direct connection for the rest.",
                "AUTH CLIENT HELLO HIMPORT RESET SCRIPT|DEBUG");
        refused(
                "it belongs to Redis Cluster, and the nodes are plain servers. Use the ring as one standalone Redis.",
                "ASKING CLUSTER CLUSTERSCAN READONLY READWRITE RESTORE-ASKING TRIMSLOTS");
        refused(
                "it would take keys out of the ring's database. Use DUMP, and RESTORE on a connection to the target.",
                "MIGRATE MOVE SWAPDB");
        refused("Redis takes it for an HTTP request and hangs up. Do not send it.", "HOST: POST");
    }

    private static void reads(Kind kind, KeyFinder keys, String names) {
        add(names, name -> new CommandSpec(name, kind, keys, true, ""));
    }

    private static void writes(Kind kind, KeyFinder keys, String names) {
        add(names, name -> new CommandSpec(name, kind, keys, false, ""));
    }

    private static void refused(String why, String names) {
        add(names, name -> new CommandSpec(name, Kind.REFUSED, NONE, false, why));
    }

    private static void add(String names, Function<String, CommandSpec> row) {
        for (String written : names.split("\\s+", -1)) {
            String name = written.replace('|', ' ');
            ROWS.put(name, row.apply(name));
            if (name.contains(" ")) {
                WITH_SUBCOMMANDS.add(name.substring(0, name.indexOf(' ')));
            }
        }
    }

    /** Every row, in name order. A row with no subcommand covers those that have no row of their own. */
    public static List<CommandSpec> rows() {
        return List.copyOf(new TreeMap<>(ROWS).values());
    }

    public static Command classify(Request request) {
        CommandSpec plain = PLAIN.find(request.argument(0));
        return Command.of(plain != null ? plain : byWords(request), request);
    }

    private static CommandSpec byWords(Request request) {
        String name = request.word(0);
        CommandSpec spec = ROWS.get(name);
        if (WITH_SUBCOMMANDS.contains(name) && request.size() > 1) {
            name += " " + request.word(1);
            spec = ROWS.getOrDefault(name, spec);
        }
        if (spec == null) {
            // With its subcommand missing, a command can only get Redis's own error.
            spec = new CommandSpec(
                    name, WITH_SUBCOMMANDS.contains(name) ? Kind.ANY_NODE : Kind.UNKNOWN, NONE, false, "");
        } else if (name.startsWith("XREAD") && Options.waitPosition(name, request) >= 0) {
            spec = new CommandSpec(name, Kind.BLOCKING, spec.keys(), spec.readOnly(), "");
        }
        return spec;
    }
}
