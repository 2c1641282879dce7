-- Takes or renews the lock named ARGV[1] for the instance ARGV[2], for ARGV[3] milliseconds.
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local ends, owner = string.match(redis.call('HGET', KEYS[1], ARGV[1]) or '0 none', '(%d+) (.+)')
if owner ~= ARGV[2] and tonumber(ends) > now then return 0 end
redis.call('HDEL', KEYS[1], ARGV[1])
redis.call('HSET', KEYS[1], ARGV[1], string.format('%.0f %s', now + ARGV[3], ARGV[2]))
return 1
