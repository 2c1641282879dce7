-- Runs the flush that starts at ARGV[2], and puts the ring's record back. With a stamp in ARGV[1], only under that record.
if ARGV[1] ~= '' and redis.call('HGET', KEYS[1], 'stamp') ~= ARGV[1] then return redis.error_reply('ERR the ring has changed') end
local record = redis.call('HGETALL', KEYS[1])
local reply = redis.pcall(unpack(ARGV, 2))
if #record > 0 and not reply.err then redis.call('HSET', KEYS[1], unpack(record)) end
return reply
