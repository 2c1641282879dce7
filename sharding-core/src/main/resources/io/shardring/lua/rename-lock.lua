-- A lock on KEYS[1] is a field of one hash, which holds the time when it runs out and its owner's token, ARGV[1].
local LOCKS, PARKED = '__ring__:renames', '__ring__:parked'
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local ends, holder = string.match(redis.call('HGET', LOCKS, KEYS[1]) or '0 none', '(%d+) (.+)')
local locked = tonumber(ends) > now
local function lock(millis)
  -- Deleting first lets the script go on writing on a full node, where one Redis could rename too.
  redis.call('HDEL', LOCKS, KEYS[1])
  redis.call('HSET', LOCKS, KEYS[1], string.format('%.0f %s', now + millis, ARGV[1]))
  -- A crash leaves its lock behind.
  if redis.call('PTTL', LOCKS) < tonumber(millis) then redis.call('PEXPIRE', LOCKS, 10 * millis) end
end
local function unlock()
  if holder == ARGV[1] then redis.call('HDEL', LOCKS, KEYS[1]) end
  return holder == ARGV[1]
end
