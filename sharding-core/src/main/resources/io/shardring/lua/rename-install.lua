-- ARGV is: command, payload, deadline, and the digest of an earlier copy that this one replaces, or ''.
-- It goes through a real RENAME, so listeners get the 'rename_to' event.
local function digest() return redis.sha1hex(redis.call('DUMP', KEYS[1]) or '') end
-- A rename away from this key could drop what is installed here.
if ARGV[4] == '' and locked then return {'locked'} end
if ARGV[4] ~= '' and (locked or digest() ~= ARGV[4]) then return redis.error_reply('ERR both keys were written meanwhile') end
local existed = redis.call('EXISTS', KEYS[1]) == 1
if existed and ARGV[1] == 'RENAMENX' then return {'taken'} end
redis.call('DEL', '__ring__:trash')
local restored = redis.pcall('RESTORE', '__ring__:trash', ARGV[3], ARGV[2], 'ABSTTL')
if restored.err then return restored end
if redis.call('EXISTS', '__ring__:trash') == 1 then
  redis.call('RENAME', '__ring__:trash', KEYS[1])
else
  -- The value expired on its way here.
  drop(KEYS)
end
return {existed and 'replaced' or 'created', digest()}
