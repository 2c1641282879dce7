-- ARGV is: token, lock time, size limit, command. With both keys on this node, Redis does the whole rename.
if locked then return {'locked'} end
local bytes = size(KEYS[1])
if bytes == 0 then return redis.error_reply('ERR no such key') end
if bytes > tonumber(ARGV[3]) then return {'large', bytes} end
if KEYS[2] then return {'done', redis.pcall(ARGV[4], KEYS[1], KEYS[2])} end
local payload = redis.call('DUMP', KEYS[1])
-- Deleting first lets the script go on writing on a full node, where one Redis could rename too.
redis.call('HDEL', LOCKS, KEYS[1])
redis.call('HSET', LOCKS, KEYS[1], string.format('%.0f %s', now + ARGV[2], ARGV[1]))
-- A crash leaves its lock behind.
if redis.call('PTTL', LOCKS) < tonumber(ARGV[2]) then redis.call('PEXPIRE', LOCKS, 10 * ARGV[2]) end
return {'copy', payload, deadline(KEYS[1]), redis.sha1hex(payload)}
