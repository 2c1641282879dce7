-- Takes back an installed copy, unless somebody has changed it since. ARGV[1] is its digest.
local payload = redis.call('DUMP', KEYS[1])
if payload and redis.sha1hex(payload) ~= ARGV[1] then return {'kept'} end
if payload then drop(KEYS) end
return {'undone'}
