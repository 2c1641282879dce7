-- Runs the flush in ARGV, and puts the ring's record back.
local record = redis.call('HGETALL', KEYS[1])
local reply = redis.pcall(unpack(ARGV))
if #record > 0 and not reply.err then redis.call('HSET', KEYS[1], unpack(record)) end
return reply
