-- ARGV is: token, lock time, size limit, command. With both keys on this node, Redis does the whole rename.
if locked then return {'locked'} end
local bytes = size(KEYS[1])
if bytes == 0 then return redis.error_reply('ERR no such key') end
if bytes > tonumber(ARGV[3]) then return {'large', bytes} end
if KEYS[2] then return {'done', redis.pcall(ARGV[4], KEYS[1], KEYS[2])} end
local payload = redis.call('DUMP', KEYS[1])
lock(ARGV[2])
return {'copy', payload, deadline(KEYS[1]), redis.sha1hex(payload)}
