-- ARGV has a token, a deadline and a payload for each key. A key is restored only if its claim still has that token.
-- Returns the number of replicas, the accepted keys' numbers, and the last error if there was one.
local held = redis.call('HMGET', '__ring__:claims', unpack(KEYS))
local claimed, accepted, problem = {}, {}
for i, key in ipairs(KEYS) do
  if held[i] == ARGV[3 * i - 2] then claimed[#claimed + 1] = key end
end
if #claimed > 0 then redis.call('HDEL', '__ring__:claims', unpack(claimed)) end
for i, key in ipairs(KEYS) do
  if held[i] == ARGV[3 * i - 2] then
    local reply = redis.pcall('RESTORE', key, ARGV[3 * i - 1], ARGV[3 * i], 'ABSTTL')
    -- A key that is here already came from the same source, and has the same value.
    if reply.ok or string.find(reply.err, 'BUSYKEY', 1, true) then
      accepted[#accepted + 1] = i
    else
      problem = reply.err
    end
  end
end
return {replicas(), accepted, problem}
