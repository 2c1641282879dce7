-- ARGV is: command, payload, deadline. It goes through a real RENAME, so listeners get the 'rename_to' event.
local existed = redis.call('EXISTS', KEYS[1]) == 1
if existed and ARGV[1] == 'RENAMENX' then return {'taken'} end
redis.call('DEL', '__ring__:trash')
local restored = redis.pcall('RESTORE', '__ring__:trash', ARGV[3], ARGV[2], 'ABSTTL')
if restored.err then return restored end
if redis.call('EXISTS', '__ring__:trash') == 1 then
  redis.call('RENAME', '__ring__:trash', KEYS[1])
elseif existed then
  -- The value expired on its way here.
  drop(KEYS[1])
end
return {existed and 'replaced' or 'created', redis.sha1hex(redis.call('DUMP', KEYS[1]) or '')}
